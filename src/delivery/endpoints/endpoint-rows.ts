import type { EntityManager, ObjectLiteral, SelectQueryBuilder } from 'typeorm';
import { selectColumns } from '../../platform/http/page.js';
import { Refusal } from '../../platform/values/refusal.js';
import { excerpt } from '../../platform/values/text.js';
import type { Endpoint } from '../api/endpoint.dto.js';
import { EndpointEntity, LaneEntity } from '../entities.js';

type Query = SelectQueryBuilder<ObjectLiteral>;

/** Selects the endpoints that exist, as `e`, in the shape of `Endpoint`. */
export function selectEndpoints(manager: EntityManager, keyIds: readonly string[]): Query {
  const query = manager
    .createQueryBuilder<ObjectLiteral>(EndpointEntity, 'e')
    .innerJoin(LaneEntity.options.name, 'l', 'l.endpoint = e.seq')
    .select('l.failures::float8', 'consecutive_failures')
    .addSelect('e.key_id = ANY (:keyIds)', 'secret_readable')
    .where('NOT e.deleted', { keyIds });
  const shown: (keyof Endpoint)[] = [
    'id',
    'url',
    'description',
    'event_types',
    'max_concurrency',
    'rate_limit',
    'retry_client_errors',
    'enabled',
    'disabled_reason',
    'created_at',
  ];
  selectColumns(query, 'e', shown);
  return query;
}

export interface StoredEndpoint {
  seq: number;
  url: string;
  sealed: string;
}

/** Within a transaction, the row stays locked. */
export async function storedEndpoint(manager: EntityManager, id: string): Promise<StoredEndpoint> {
  const rows = await manager.query<StoredEndpoint[]>(
    'SELECT seq, url, sealed FROM tangguh.endpoints WHERE id = $1 AND NOT deleted FOR UPDATE',
    [id],
  );
  return found(rows[0], id);
}

export function found<Row>(row: Row | undefined, id: string): Row {
  if (row) return row;
  throw new Refusal('not_found', `there is no endpoint ${excerpt(id)}`);
}
