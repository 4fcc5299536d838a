import { randomBytes } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import type { Page, PageQuery } from '../../platform/http/page.js';
import { Clock } from '../../platform/scheduling/clock.js';
import { Refusal } from '../../platform/values/refusal.js';
import {
  DEFAULT_CONCURRENCY,
  type Endpoint,
  type EndpointChanges,
  type EndpointWithSecret,
  type NewEndpoint,
} from '../api/endpoint.dto.js';
import { Dispatcher } from '../dispatch/dispatcher.js';
import { QueueMaintenance } from '../dispatch/queue-maintenance.js';
import { AddressGuard } from './address-guard.js';
import { EndpointCipher, type EndpointSecrets, UNREADABLE_SECRET } from './endpoint-cipher.js';
import { isMasked, maskCredentials, withoutCredentials } from './endpoint-url.js';
import {
  type EndpointColumns,
  EndpointRepository,
  type StoredEndpoint,
} from './endpoint.repository.js';
import { PassedOverLog } from './passed-over-log.js';
import { subscriptionOf } from './patterns.js';

const DEFAULTS = {
  max_concurrency: DEFAULT_CONCURRENCY,
  retry_client_errors: false,
  enabled: true,
};
/** How long a secret still signs after it has been replaced. */
export const SECRET_OVERLAP_MS = Temporal.Duration.from({ hours: 24 }).total('milliseconds');
/** Each secret that still signs makes both signature headers longer, so their number is limited. */
const MAX_RETIRING_SECRETS = 5;

const newSecret = (): string => `whsec_${randomBytes(32).toString('base64')}`;

/** Creates, changes and deletes endpoints, and rotates their signing secrets. */
@Injectable()
export class EndpointsService {
  constructor(
    private readonly repository: EndpointRepository,
    private readonly cipher: EndpointCipher,
    private readonly guard: AddressGuard,
    private readonly dispatcher: Dispatcher,
    private readonly maintenance: QueueMaintenance,
    private readonly passedOver: PassedOverLog,
    private readonly clock: Clock,
  ) {}

  list(page: PageQuery): Promise<Page<Endpoint>> {
    return this.repository.list(page);
  }

  get(id: string): Promise<Endpoint> {
    return this.repository.get(id);
  }

  async create({
    url,
    secret = newSecret(),
    event_types = null,
    ...options
  }: NewEndpoint): Promise<EndpointWithSecret> {
    refuseMasked(url);
    await this.guard.checkUrl(new URL(url));
    const id = `ep_${randomBytes(12).toString('hex')}`;
    const endpoint = await this.repository.create({
      id,
      created_at: this.clock.iso(),
      ...DEFAULTS,
      ...options,
      ...subscriptionOf(event_types),
      ...this.secretColumns(id, { url, secret, retiring: [] }),
    });
    if (endpoint.passed_over) this.passedOver.check();
    return { ...endpoint, secret };
  }

  async update(id: string, { url, event_types, ...options }: EndpointChanges): Promise<Endpoint> {
    if (url) await this.guard.checkUrl(new URL(url));
    const endpoint = await this.repository.update(id, (stored) => {
      const changes: EndpointColumns = { ...options };
      if (options.enabled !== undefined) changes.disabled_reason = null;
      if (event_types !== undefined) Object.assign(changes, subscriptionOf(event_types));
      // A form may send back the masked URL that it was shown. That keeps the stored credentials.
      if (url && url !== stored.url) {
        refuseMasked(url);
        Object.assign(changes, this.secretColumns(id, { ...this.decrypt(stored), url }));
      }
      return changes;
    });
    if (endpoint.passed_over) this.passedOver.check();
    this.dispatcher.pollNow();
    return endpoint;
  }

  /**
   * This also repairs an endpoint whose encryption key is lost. The credentials in its URL cannot be
   * recovered then, and are dropped.
   */
  async rotateSecret(id: string): Promise<EndpointWithSecret> {
    const secret = newSecret();
    const now = this.clock.now();
    const endpoint = await this.repository.update(id, (stored) => {
      const old = this.cipher.decrypt(id, stored.sealed);
      const url = old?.url ?? withoutCredentials(stored.url);
      const replaced = old
        ? [{ secret: old.secret, until: now + SECRET_OVERLAP_MS }, ...old.retiring]
        : [];
      const retiring = replaced.filter(({ until }) => until > now).slice(0, MAX_RETIRING_SECRETS);
      return this.secretColumns(id, { url, secret, retiring });
    });
    this.dispatcher.pollNow();
    return { ...endpoint, secret };
  }

  async delete(id: string): Promise<void> {
    await this.repository.markDeleted(id);
    this.maintenance.wake();
  }

  async secretsOf(id: string): Promise<EndpointSecrets> {
    return this.decrypt(await this.repository.getStored(id));
  }

  private secretColumns(id: string, secrets: EndpointSecrets): EndpointColumns {
    return { url: maskCredentials(secrets.url), ...this.cipher.encrypt(id, secrets) };
  }

  private decrypt({ id, sealed }: StoredEndpoint): EndpointSecrets {
    const secrets = this.cipher.decrypt(id, sealed);
    if (secrets) return secrets;
    throw new Refusal('conflict', `endpoint ${id} cannot be used: ${UNREADABLE_SECRET}`);
  }
}

function refuseMasked(url: string): void {
  if (isMasked(url))
    throw new Refusal('schema_error', 'url must have its credentials in place of ***');
}
