import { randomBytes } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import type { EntityManager, ObjectLiteral } from 'typeorm';
import { Database } from '../../platform/database/database.js';
import type { Sql } from '../../platform/database/sql.js';
import { type Page, type PageQuery, readPage } from '../../platform/http/page.js';
import { Clock } from '../../platform/scheduling/clock.js';
import { Refusal } from '../../platform/values/refusal.js';
import {
  DEFAULT_CONCURRENCY,
  type Endpoint,
  type EndpointChanges,
  type EndpointWithSecret,
  type NewEndpoint,
} from '../api/endpoint.dto.js';
import { EndpointEntity } from '../entities.js';
import { Dispatcher } from '../dispatch/dispatcher.js';
import { QueueMaintenance } from '../dispatch/queue-maintenance.js';
import { LOCK_SUBSCRIPTIONS } from '../sql/wanted-types.js';
import { AddressGuard } from './address-guard.js';
import { found, selectEndpoints, type StoredEndpoint, storedEndpoint } from './endpoint-rows.js';
import { isMasked, maskCredentials, withoutCredentials } from './endpoint-url.js';
import { subscriptionOf } from './patterns.js';
import { type EndpointSecrets, UNREADABLE_SECRET, EndpointCipher } from './endpoint-cipher.js';

const DEFAULTS = {
  max_concurrency: DEFAULT_CONCURRENCY,
  retry_client_errors: false,
  enabled: true,
};
const DAY = 86_400_000;
/** Every secret that still signs adds to two headers. */
const MAX_RETIRING_SECRETS = 5;

const newSecret = (): string => `whsec_${randomBytes(32).toString('base64')}`;

@Injectable()
export class EndpointsService {
  constructor(
    private readonly database: Database,
    private readonly cipher: EndpointCipher,
    private readonly guard: AddressGuard,
    private readonly dispatcher: Dispatcher,
    private readonly maintenance: QueueMaintenance,
    private readonly clock: Clock,
  ) {}

  list(page: PageQuery): Promise<Page<Endpoint>> {
    return this.database.read((manager) =>
      readPage(selectEndpoints(manager, this.cipher.keyIds), { seq: 'e.seq' }, page),
    );
  }

  get(id: string): Promise<Endpoint> {
    return this.database.read((manager) => this.show(manager, id));
  }

  async create({ url, event_types = null, ...options }: NewEndpoint): Promise<EndpointWithSecret> {
    if (isMasked(url)) throw masked();
    await this.guard.checkUrl(new URL(url));
    const id = `ep_${randomBytes(12).toString('hex')}`;
    const secret = newSecret();
    const row = {
      id,
      url: maskCredentials(url),
      created_at: this.clock.iso(),
      ...DEFAULTS,
      ...options,
      ...subscriptionOf(event_types),
      ...this.cipher.encrypt(id, { url, secret, retiring: [] }),
    };
    return this.database.transaction(async (sql) => {
      await sql.query(LOCK_SUBSCRIPTIONS);
      const insert = sql.manager.createQueryBuilder().insert().updateEntity(false);
      await insert.into<ObjectLiteral>(EndpointEntity, Object.keys(row)).values(row).execute();
      await sql.query(
        'INSERT INTO tangguh.lanes (endpoint) SELECT seq FROM tangguh.endpoints WHERE id = $1',
        [id],
      );
      return { ...(await this.show(sql.manager, id)), secret };
    });
  }

  async update(id: string, { url, event_types, ...options }: EndpointChanges): Promise<Endpoint> {
    if (url) await this.guard.checkUrl(new URL(url));
    return this.change(id, async (stored, sql) => {
      const changes: ObjectLiteral = { ...options };
      if (options.enabled !== undefined) changes.disabled_reason = null;
      if (event_types !== undefined) {
        await sql.query(LOCK_SUBSCRIPTIONS);
        Object.assign(changes, subscriptionOf(event_types));
      }
      // A form that sends back the URL it was shown leaves the credentials as they are.
      if (url && url !== stored.url) {
        if (isMasked(url)) throw masked();
        const secrets = { ...this.decrypt(id, stored), url };
        Object.assign(changes, { url: maskCredentials(url) }, this.cipher.encrypt(id, secrets));
      }
      return changes;
    });
  }

  /** This is also the way back for an endpoint whose key is lost, though not for its credentials. */
  async rotateSecret(id: string): Promise<EndpointWithSecret> {
    const secret = newSecret();
    const now = this.clock.now();
    const endpoint = await this.change(id, (stored) => {
      const old = this.cipher.decrypt(id, stored.sealed);
      const url = old?.url ?? withoutCredentials(stored.url);
      const retiring = (old ? [{ secret: old.secret, until: now + DAY }, ...old.retiring] : [])
        .filter(({ until }) => until > now)
        .slice(0, MAX_RETIRING_SECRETS);
      return { url: maskCredentials(url), ...this.cipher.encrypt(id, { url, secret, retiring }) };
    });
    return { ...endpoint, secret };
  }

  async delete(id: string): Promise<void> {
    await this.database.transaction(async ({ manager }) => {
      const { seq } = await storedEndpoint(manager, id);
      const nothing = { patterns: [], raw_patterns: [], sealed: null, key_id: null, url: '' };
      await manager.update<ObjectLiteral>(
        EndpointEntity,
        { seq },
        { ...nothing, enabled: false, deleted: true },
      );
    });
    this.maintenance.wake();
  }

  async secretsOf(id: string): Promise<EndpointSecrets> {
    return this.decrypt(id, await this.database.read((manager) => storedEndpoint(manager, id)));
  }

  private async change(
    id: string,
    decide: (stored: StoredEndpoint, sql: Sql) => Promise<ObjectLiteral> | ObjectLiteral,
  ): Promise<Endpoint> {
    const endpoint = await this.database.transaction(async (sql) => {
      const stored = await storedEndpoint(sql.manager, id);
      const changes = await decide(stored, sql);
      if (Object.keys(changes).length > 0) {
        await sql.manager.update<ObjectLiteral>(EndpointEntity, { seq: stored.seq }, changes);
      }
      return this.show(sql.manager, id);
    });
    this.dispatcher.pollNow();
    return endpoint;
  }

  private decrypt(id: string, { sealed }: StoredEndpoint): EndpointSecrets {
    const secrets = this.cipher.decrypt(id, sealed);
    if (secrets) return secrets;
    throw new Refusal('conflict', `endpoint ${id} cannot be used: ${UNREADABLE_SECRET}`);
  }

  private async show(manager: EntityManager, id: string): Promise<Endpoint> {
    const query = selectEndpoints(manager, this.cipher.keyIds).andWhere('e.id = :id', { id });
    return found(await query.getRawOne<Endpoint>(), id);
  }
}

function masked(): Refusal {
  return new Refusal('schema_error', 'url must have its credentials in place of ***');
}
