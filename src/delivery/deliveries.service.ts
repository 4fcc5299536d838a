import { Injectable } from '@nestjs/common';
import type { ObjectLiteral } from 'typeorm';
import { countsOf } from '../platform/database/counts.js';
import { Database } from '../platform/database/database.js';
import { type Page, type PageQuery, readPage, selectColumns } from '../platform/http/page.js';
import { Backlogs } from '../platform/metrics/backlogs.js';
import { Clock } from '../platform/scheduling/clock.js';
import { instantAt } from '../platform/values/instant.js';
import { RawJson } from '../platform/values/json.js';
import { Refusal } from '../platform/values/refusal.js';
import { excerpt } from '../platform/values/text.js';
import type { Attempt, Delivery, DeliveryDetail, DeliveryFilter } from './api/delivery.dto.js';
import { describe, matching, orderFor } from './delivery-rows.js';
import { DELIVERY_STATUSES } from './delivery-status.js';
import { AttemptEntity } from './entities.js';
import { Dispatcher } from './dispatch/dispatcher.js';
import { envelopeOf } from './dispatch/envelope.js';
import { retryDeliveries } from './sql/retry-deliveries.js';
import { readQueueHeads } from './sql/read-queue-heads.js';

const MAX_ATTEMPTS_SHOWN = 1000;
/** A step of a bulk retry holds up its endpoints' claims, so it is short. */
const RETRY_BATCH_SIZE = 250;

/** Reads deliveries, and sends them again. */
@Injectable()
export class DeliveriesService {
  constructor(
    private readonly database: Database,
    private readonly dispatcher: Dispatcher,
    private readonly clock: Clock,
    backlogs: Backlogs,
  ) {
    backlogs.add('deliveries', () =>
      database.connection(async (sql) => {
        const { pending } = await countsOf(sql, 'deliveries', ['pending']);
        const heads = await sql.call(readQueueHeads, 0);
        const due = heads.reduce((a, b) => (b.enabled ? Math.min(a, b.due) : a), Infinity);
        return { size: pending, since: due === Infinity ? null : instantAt(due) };
      }),
    );
  }

  list(filter: DeliveryFilter, page: PageQuery): Promise<Page<Delivery>> {
    return this.database.read(async (manager) =>
      readPage(describe(await matching(manager, filter)), orderFor(filter), page),
    );
  }

  get(id: string): Promise<DeliveryDetail> {
    return this.database.snapshot(async ({ manager }) => {
      const query = describe(await matching(manager, {}))
        .addSelect('m.resource', 'resource')
        .andWhere('d.id = :id', { id: /^\d{1,18}$/.test(id) ? id : 0 });
      const row = await query.getRawOne<Delivery & { resource: string | null }>();
      if (!row) throw new Refusal('not_found', `there is no delivery ${excerpt(id)}`);

      const attempts = manager
        .createQueryBuilder<ObjectLiteral>(AttemptEntity, 'a')
        .select('a.number', 'number')
        .where('a.delivery = :id', { id })
        .orderBy('a.number', 'DESC')
        .limit(MAX_ATTEMPTS_SHOWN);
      selectColumns(attempts, 'a', ['started_at', 'duration_ms', 'request_id']);
      selectColumns(attempts, 'a', ['status_code', 'error', 'response']);

      const { resource, ...delivery } = row;
      const message = resource && { ...delivery, resource, created: Date.parse(row.created_at) };
      return {
        ...delivery,
        body: message ? new RawJson(envelopeOf(message, Math.max(1, row.attempt_count))) : null,
        attempts: (await attempts.getRawMany<Attempt>()).reverse(),
      };
    });
  }

  async retry(id: string): Promise<DeliveryDetail> {
    const { body } = await this.get(id);
    if (!body) throw new Refusal('gone', 'the message was erased');
    await this.database.call(retryDeliveries, [id], DELIVERY_STATUSES, this.clock.now());
    const delivery = await this.get(id);
    this.dispatcher.pollNow();
    return delivery;
  }

  /** Pending ones go first, so that none is met twice. Each step commits by itself. */
  async retryAll(filter: DeliveryFilter): Promise<number> {
    let retried = 0;
    const statuses = filter.status ? [filter.status] : (['pending', 'dead'] as const);
    for (const status of statuses) {
      let cursor: string | null | undefined;
      while (cursor !== null) {
        const step = { limit: RETRY_BATCH_SIZE, cursor };
        const page: Page<{ id: string }> = await this.database.read(async (manager) =>
          readPage(await matching(manager, { ...filter, status }), orderFor(filter), step),
        );
        const ids = page.data.map(({ id }) => id);
        const [done] = await this.database.call(retryDeliveries, ids, [status], this.clock.now());
        retried += done?.retried ?? 0;
        cursor = page.next_cursor;
      }
    }
    this.dispatcher.pollNow();
    return retried;
  }
}
