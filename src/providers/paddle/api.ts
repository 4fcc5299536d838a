import { instantAt } from '../../platform/values/instant.js';
import {
  isObject,
  type Json,
  type JsonObject,
  objectOf,
  objectsOf,
} from '../../platform/values/json.js';
import {
  allPages,
  cursorAfter,
  getObject,
  isBefore,
  pageAcross,
  type Query,
  unexpectedAnswer,
  withQuery,
} from '../api-calls.js';
import type { Get, Page, ProviderApi } from '../provider-api.js';
import { ENTITIES, type Entity, entityOf } from './read.js';

const VERSION_HEADER = { 'paddle-version': '1' };
const PAGE_SIZES = { subscription: 200, transaction: 30, adjustment: 50 };

/**
 * Wraps a fetched entity in an event. The event has no id, so the hash of its body identifies it.
 * The body includes the time, because an entity can return to an earlier state and that answer must
 * not count as a duplicate.
 */
function lookupEvent(entity: Entity, data: JsonObject, date: number): Json {
  return { event_type: `${entity}.fetched`, occurred_at: instantAt(date * 1000), data };
}

/** Fetches the page of a list that follows the item with the id `after`. */
async function pageOf(
  get: Get,
  path: string,
  query: Query,
  after: string | undefined,
): Promise<{ items: JsonObject[]; next?: string; date: number }> {
  const answer = await get(withQuery(path, { ...query, after }), VERSION_HEADER);
  const { data, meta } = objectOf(answer?.body);
  if (!answer || !Array.isArray(data)) throw unexpectedAnswer(path);
  const items = objectsOf(data);
  const ids = items.map((item) => item.event_id ?? item.id);
  const hasMore = objectOf(objectOf(meta).pagination).has_more === true;
  return { items, next: cursorAfter(path, after, ids, hasMore), date: answer.date };
}

/** Fetches a page of entities as events, and keeps those created since a time. */
async function entityPage(
  get: Get,
  entity: Entity,
  filter: Query,
  after: string | undefined,
  since = 0,
): Promise<Page> {
  const query = { ...filter, order_by: 'id[ASC]', per_page: PAGE_SIZES[entity] };
  const { items, next, date } = await pageOf(get, `/${entity}s`, query, after);
  const wanted = items.filter((item) => !isBefore(item.created_at, since));
  return { bodies: wanted.map((item) => lookupEvent(entity, item, date)), next };
}

export const paddleApi: ProviderApi = {
  url: (mode) => `https://${mode === 'live' ? '' : 'sandbox-'}api.paddle.com`,
  authorization: (key) => `Bearer ${key}`,
  requestsPerSecond: () => 2,
  kinds: ['invoice', 'subscription'],

  async fetch({ type, id }, get) {
    const entity = type === 'invoice' ? 'transaction' : 'subscription';
    const path = `/${entity}s/{id}`;
    const answer = await getObject(get, path, id, VERSION_HEADER);
    if (!answer) return [];
    if (!isObject(answer.body.data)) throw unexpectedAnswer(path);
    const event = lookupEvent(entity, answer.body.data, answer.date);
    if (entity === 'subscription') return [event];
    // A transaction does not show its refunds and chargebacks. They are adjustments.
    const adjustments = await allPages('/adjustments', (after) =>
      entityPage(get, 'adjustment', { transaction_id: id }, after),
    );
    return [event, ...adjustments];
  },

  // The list has no filter by time, so it is read from the newest event back to `since`.
  async events({ since, cursor }, get) {
    const query = { order_by: 'id[DESC]', per_page: 200 };
    const { items, next } = await pageOf(get, '/events', query, cursor);
    return {
      bodies: items.filter((e) => entityOf(e.event_type) && !isBefore(e.occurred_at, since)),
      next: isBefore(items.at(-1)?.occurred_at, since) ? undefined : next,
    };
  },

  objects: ({ since, cursor }, get) =>
    pageAcross(ENTITIES, cursor, (entity, after) => {
      const from = since && entity === 'transaction' ? instantAt(since * 1000) : undefined;
      return entityPage(get, entity, { 'created_at[GTE]': from }, after, since);
    }),
};
