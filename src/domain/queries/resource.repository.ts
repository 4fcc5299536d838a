import { Injectable } from '@nestjs/common';
import { Any, type Repository, type SelectQueryBuilder } from 'typeorm';
import { Database } from '../../platform/database/database.js';
import { Sql } from '../../platform/database/sql.js';
import {
  everyPage,
  type Page,
  PageQuery,
  readPage,
  selectColumns,
  type SortOrder,
} from '../../platform/http/page.js';
import type { Instant } from '../../platform/values/instant.js';
import { Refusal } from '../../platform/values/refusal.js';
import { excerpt } from '../../platform/values/text.js';
import type { Filter } from '../kinds/descriptor.js';
import { FILTERS, type ResourceFilter } from '../kinds/filters.js';
import type { Kind } from '../kinds/kinds.js';
import { type Resource, type ResourceKey, SHOWN_FIELDS } from '../kinds/resource.js';
import { resourceAsOf } from './as-of.js';
import { ResourceEntity } from './resource.entity.js';

/** Reads the projected resources. Only `ResourceWriter` changes them. */
@Injectable()
export class ResourceRepository {
  constructor(private readonly database: Database) {}

  /** The resources have only their key and the fields that the API shows. */
  list(kind: Kind, filter: ResourceFilter, page: PageQuery): Promise<Page<Resource>> {
    return this.readPage(kind, filter, sortOrderFor(kind, filter), page);
  }

  /** Gives every match, a page at a time. No connection is held while the caller uses a page. */
  all(kind: Kind, filter: ResourceFilter): AsyncGenerator<Resource[]> {
    // If it were sorted by `changed_at`, a resource that changed meanwhile would jump over the cursor.
    const order = sortOrderFor(kind, { ...filter, changed_after: undefined });
    return everyPage((page) => this.readPage(kind, filter, order, page));
  }

  async get(key: ResourceKey): Promise<Resource> {
    const { kind, source, id } = key;
    const resource = await this.database.withRepository(ResourceEntity, (resources) =>
      resources.findOneBy({ kind, source, id }),
    );
    if (resource) return resource;
    throw noSuchResource(key);
  }

  async asOf(key: ResourceKey, time: Instant): Promise<Resource> {
    const resource = await this.database.connection((sql) => resourceAsOf(sql, key, time));
    if (resource) return resource;
    throw new Refusal('not_found', `there was no ${key.kind} ${excerpt(key.id)} at ${time}`);
  }

  /** The keys of the payments and invoices that name one of these orders. */
  membersOf(sql: Sql, orderIds: readonly string[]): Promise<ResourceKey[]> {
    return sql.repository(ResourceEntity).find({
      select: { kind: true, source: true, id: true },
      where: { order_id: Any(orderIds) },
    });
  }

  private readPage(
    kind: Kind,
    filter: ResourceFilter,
    order: SortOrder,
    page: PageQuery,
  ): Promise<Page<Resource>> {
    return this.database.withRepository(ResourceEntity, (resources) =>
      readPage<Resource>(selectMatches(resources, kind, filter), order, page),
    );
  }
}

export function noSuchResource({ kind, id }: ResourceKey): Refusal {
  return new Refusal('not_found', `there is no ${kind} ${excerpt(id)}`);
}

function givenFilters(
  kind: Kind,
  given: ResourceFilter,
): (Filter & { name: string; value: unknown })[] {
  return [...FILTERS[kind]]
    .map(([name, filter]) => ({ ...filter, name, value: given[name as keyof ResourceFilter] }))
    .filter(({ value }) => value !== undefined);
}

function selectMatches(
  resources: Repository<Resource>,
  kind: Kind,
  filter: ResourceFilter,
): SelectQueryBuilder<Resource> {
  const query = resources.createQueryBuilder('r').select([]).where({ kind });
  selectColumns(query, 'r', [...new Set(['kind', 'source', ...SHOWN_FIELDS[kind].keys()])]);
  for (const { name, field, test, value } of givenFilters(kind, filter)) {
    // A list of words has one partial index for "not empty" and one for each word, with these conditions.
    const has = value === 'any' ? `<> '{}'` : `@> ARRAY[:${name}]`;
    query.andWhere(`r.${field} ${test === 'has' ? has : `${test} :${name}`}`, { [name]: value });
  }
  return query;
}

/**
 * A list is sorted by the time that it is filtered on, so that one index serves both. Otherwise it is
 * sorted by when Tangguh first heard of each resource, which no later event changes.
 */
function sortOrderFor(kind: Kind, filter: ResourceFilter): SortOrder {
  const range = givenFilters(kind, filter).findLast(({ test }) => test !== '=' && test !== 'has');
  return { time: range && `r.${range.field}`, seq: 'r.seq' };
}
