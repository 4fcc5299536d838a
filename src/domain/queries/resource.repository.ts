import { Injectable } from '@nestjs/common';
import type { EntityManager, ObjectLiteral, SelectQueryBuilder } from 'typeorm';
import { Database } from '../../platform/database/database.js';
import {
  applyFilters,
  type Page,
  type PageRequest,
  readPage,
  selectColumns,
  type SortOrder,
} from '../../platform/http/page.js';
import type { Instant } from '../../platform/values/instant.js';
import { Refusal } from '../../platform/values/refusal.js';
import { excerpt } from '../../platform/values/text.js';
import type { Kind } from '../kinds/kinds.js';
import type { Resource, ResourceKey } from '../kinds/resource.js';
import { RESOURCE_COLUMNS } from '../projection/resource-columns.js';
import { resourceAsOf } from './as-of.js';
import type { ResourceFilter } from './resource.dto.js';
import { ResourceEntity } from './resource.entity.js';

const EXPORT_PAGE = 500;

/** Reads the projected resources. */
@Injectable()
export class ResourceRepository {
  constructor(private readonly database: Database) {}

  list(kind: Kind, filter: ResourceFilter, page: PageRequest): Promise<Page<Resource>> {
    return this.database.read((manager) =>
      readPage<Resource>(matching(manager, kind, filter), orderFor(filter), page),
    );
  }

  /** Every match, a page at a time. No connection is held while the reader takes its time. */
  async *all(kind: Kind, filter: ResourceFilter): AsyncGenerator<Resource[]> {
    // Sorted by `changed_at`, a resource that changed meanwhile would jump over the cursor.
    const order = orderFor({ ...filter, changed_after: undefined });
    const request: PageRequest = { limit: EXPORT_PAGE };
    do {
      const page = await this.database.read((manager) =>
        readPage<Resource>(matching(manager, kind, filter), order, request),
      );
      yield page.data;
      request.cursor = page.next_cursor ?? undefined;
    } while (request.cursor);
  }

  async asOf(key: ResourceKey, time: Instant): Promise<Resource> {
    const resource = await this.database.connection((sql) => resourceAsOf(sql, key, time));
    if (resource) return resource;
    throw new Refusal('not_found', `there was no ${key.kind} ${excerpt(key.id)} at ${time}`);
  }

  async get(key: ResourceKey): Promise<Resource> {
    const { kind, source, id } = key;
    const resource = await this.database.read((manager) =>
      matching(manager, kind, { source, id }).getRawOne<Resource>(),
    );
    if (resource) return resource;
    throw noSuchResource(key);
  }
}

export function noSuchResource({ kind, id }: ResourceKey): Refusal {
  return new Refusal('not_found', `there is no ${kind} ${excerpt(id)}`);
}

function matching(
  manager: EntityManager,
  kind: Kind,
  filter: ResourceFilter,
): SelectQueryBuilder<ObjectLiteral> {
  const query = manager.createQueryBuilder<ObjectLiteral>(ResourceEntity, 'r').select([]);
  selectColumns(query, 'r', Object.keys(RESOURCE_COLUMNS));
  applyFilters(query.where('r.kind = :kind', { kind }), filter, {
    id: 'r.id = :id',
    source: 'r.source = :source',
    status: 'r.status = :status',
    customer_id: 'r.customer_id = :customer_id',
    order_id: 'r.order_id = :order_id',
    payment_status: 'r.payment_status = :payment_status',
    attention:
      filter.attention === 'any' ? `r.attention <> '{}'` : 'r.attention @> ARRAY[:attention]',
    changed_after: 'r.changed_at > :changed_after',
    paid_after: 'r.paid_at >= :paid_after',
    paid_before: 'r.paid_at < :paid_before',
  });
  return query;
}

/** By when Tangguh first heard of each, which no later event moves, unless a time is filtered on. */
function orderFor({ changed_after, paid_after, paid_before }: ResourceFilter): SortOrder {
  if (paid_after ?? paid_before) return { time: 'r.paid_at', seq: 'r.seq' };
  return { time: changed_after && 'r.changed_at', seq: 'r.seq' };
}
