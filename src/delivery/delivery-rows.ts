import type { EntityManager, ObjectLiteral, SelectQueryBuilder } from 'typeorm';
import { applyFilters, selectColumns, type SortOrder } from '../platform/http/page.js';
import type { DeliveryFilter } from './api/delivery.dto.js';
import {
  AttemptEntity,
  DeliveryEntity,
  EndpointEntity,
  MessageEntity,
  QueueEntity,
} from './entities.js';

type Query = SelectQueryBuilder<ObjectLiteral>;

/** Selects the ids of deliveries, as `d`, with their messages as `m`. */
export async function matching(manager: EntityManager, filter: DeliveryFilter): Promise<Query> {
  const query = manager
    .createQueryBuilder<ObjectLiteral>(DeliveryEntity, 'd')
    .leftJoin(MessageEntity.options.name, 'm', 'm.seq = d.message')
    .select('d.id', 'id');
  applyFilters(query, filter, {
    status: 'd.status = :status',
    event_id: 'm.event_id = :event_id',
    resource_id: 'm.resource_id = :resource_id',
    created_after: `${orderFor(filter).time} >= :created_after`,
  });
  if (filter.endpoint_id === undefined) return query;
  // Given the number itself, the planner knows whether this endpoint has few deliveries or many.
  const [endpoint] = await manager.query<{ seq: number }[]>(
    'SELECT seq FROM tangguh.endpoints WHERE id = $1 AND NOT deleted',
    [filter.endpoint_id],
  );
  return query.andWhere('d.endpoint = :endpoint', { endpoint: endpoint?.seq ?? 0 });
}

/** A delivery is as old as its message, so either table's index can give the order. */
export function orderFor({ resource_id, event_id }: DeliveryFilter): SortOrder {
  return { time: (resource_id ?? event_id) ? 'm.created_at' : 'd.created_at', seq: 'd.id' };
}

/** Adds the other members of `Delivery`. */
export function describe(query: Query): Query {
  const erased = `m.resource IS NULL AND d.status = 'dead'`;
  query
    .leftJoin(EndpointEntity.options.name, 'e', 'e.seq = d.endpoint')
    .leftJoin(QueueEntity.options.name, 'q', 'q.delivery = d.id')
    .leftJoin(AttemptEntity.options.name, 'a', 'a.delivery = d.id AND a.number = d.attempt_count')
    .addSelect('e.id', 'endpoint_id')
    .addSelect('e.url', 'url')
    .addSelect('coalesce(m.idempotency_key, m.event_id)', 'idempotency_key')
    .addSelect(`nullif(m.source, '')`, 'source')
    .addSelect('a.started_at', 'last_attempt_at')
    .addSelect('a.status_code', 'last_status_code')
    .addSelect(`CASE WHEN ${erased} THEN 'the message was erased' ELSE a.error END`, 'last_error')
    .addSelect(`timestamptz 'epoch' + q.due * interval '1 ms'`, 'next_attempt_at');
  selectColumns(query, 'd', ['status', 'attempt_count', 'created_at']);
  selectColumns(query, 'm', ['event_id', 'event_type', 'kind', 'resource_id']);
  return query;
}
