import { Injectable } from '@nestjs/common';
import { CLOCK_SLACK_MS, TimeHealer } from '../../platform/scheduling/time-healer.js';
import { EndpointCipher } from './endpoint-cipher.js';
import { EndpointRepository } from './endpoint.repository.js';
import { SECRET_OVERLAP_MS } from './endpoints.service.js';

/** Keeps a rotated secret from signing for longer than the overlap because a wrong clock dated it. */
@Injectable()
export class OverlapHealing {
  constructor(
    private readonly repository: EndpointRepository,
    private readonly cipher: EndpointCipher,
    healer: TimeHealer,
  ) {
    healer.add('rotated secrets', async (now) => ({
      healed: await this.limitTo(now + SECRET_OVERLAP_MS),
    }));
  }

  /** The times are encrypted with the secrets, so no query can find the wrong ones. */
  private async limitTo(latest: number): Promise<number> {
    let healed = 0;
    for (const stored of await this.repository.listStored()) {
      const secrets = this.cipher.decrypt(stored.id, stored.sealed);
      if (!secrets?.retiring.some(({ until }) => until > latest + CLOCK_SLACK_MS)) continue;
      const retiring = secrets.retiring.map(({ secret, until }) => ({
        secret,
        until: Math.min(until, latest),
      }));
      const columns = this.cipher.encrypt(stored.id, { ...secrets, retiring });
      await this.repository.replaceSecrets(stored, columns);
      healed++;
    }
    return healed;
  }
}
