import { Injectable } from '@nestjs/common';
import { Database } from '../../platform/database/database.js';
import { Log } from '../../platform/logging/log.js';
import { Scheduler } from '../../platform/scheduling/scheduler.js';
import { UNREADABLE_SECRET, EndpointCipher } from './endpoint-cipher.js';

const INTERVAL_MS = 60_000;

/** Moves endpoints' secrets to the current `ENCRYPTION_KEY`, and reports those that no key opens. */
@Injectable()
export class KeyRotation {
  constructor(
    private readonly database: Database,
    private readonly cipher: EndpointCipher,
    private readonly log: Log,
    scheduler: Scheduler,
  ) {
    scheduler.every(INTERVAL_MS, 'key rotation', () => this.step());
  }

  private async step(): Promise<void> {
    const outdated = await this.database.query<{ id: string; sealed: string }>(
      'SELECT id, sealed FROM tangguh.endpoints WHERE key_id <> $1',
      [this.cipher.keyIds[0]],
    );
    const unreadable: string[] = [];
    for (const { id, sealed: old } of outdated) {
      const secrets = this.cipher.decrypt(id, old);
      if (!secrets) {
        unreadable.push(id);
        continue;
      }
      const { sealed, key_id } = this.cipher.encrypt(id, secrets);
      await this.database.transaction((sql) =>
        sql.query(
          'UPDATE tangguh.endpoints SET sealed = $1, key_id = $2 WHERE id = $3 AND sealed = $4',
          [sealed, key_id, id, old],
        ),
      );
    }

    const moved = outdated.length - unreadable.length;
    if (moved > 0) this.log.info({ endpoints: moved }, 'encrypted secrets with ENCRYPTION_KEY');
    if (unreadable.length === 0) return;
    const fields = {
      endpoints: unreadable.length,
      endpoint_id: unreadable[0],
      details: UNREADABLE_SECRET,
    };
    this.log.error(fields, 'deliveries wait');
  }
}
