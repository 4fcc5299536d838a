import { compareInstants, instantAt, readInstant } from '../../platform/values/instant.js';
import {
  isObject,
  type Json,
  type JsonObject,
  objectOf,
  objectsOf,
  textOf,
} from '../../platform/values/json.js';
import { getObject, pageAcross, unexpectedAnswer, withQuery } from '../api-calls.js';
import type { Get, ProviderApi } from '../provider-api.js';
import { ENTITIES, type Entity, entityOf } from './read.js';

const PAGE_SIZES = { subscription: 200, transaction: 30, adjustment: 50 };

/**
 * Wraps a fetched entity in an event. The event has no id, so the hash of its body identifies it.
 * The body includes the time, because an entity can return to an earlier state and that answer must
 * not count as a duplicate.
 */
function lookupEvent(entity: Entity, data: JsonObject, date: number): Json {
  return { event_type: `${entity}.fetched`, occurred_at: instantAt(date * 1000), data };
}

function isBefore(time: Json | undefined, since: number): boolean {
  const instant = readInstant(textOf(time) ?? '');
  return instant !== undefined && compareInstants(instant, instantAt(since * 1000)) < 0;
}

async function pageOf(
  get: Get,
  path: string,
  query: Record<string, string | number | undefined>,
): Promise<{ items: JsonObject[]; more: boolean; date: number }> {
  const answer = await get(withQuery(path, query));
  const { data, meta } = objectOf(answer?.body);
  if (!answer || !Array.isArray(data)) throw unexpectedAnswer(path);
  const more = objectOf(objectOf(meta).pagination).has_more === true;
  return { items: objectsOf(data), more, date: answer.date };
}

export const paddleApi: ProviderApi = {
  url: (mode) => `https://${mode === 'live' ? '' : 'sandbox-'}api.paddle.com`,
  authorization: (key) => `Bearer ${key}`,
  requestsPerSecond: () => 2,
  kinds: ['invoice', 'subscription'],

  async fetch({ type, id }, get) {
    const entity = type === 'invoice' ? 'transaction' : 'subscription';
    const path = `/${entity}s/{id}`;
    const answer = await getObject(get, path, id);
    if (!answer) return [];
    if (!isObject(answer.body.data)) throw unexpectedAnswer(path);
    return [lookupEvent(entity, answer.body.data, answer.date)];
  },

  // The list has no filter by time, so it is read from the newest event back to `since`.
  async events({ since, cursor }, get) {
    const query = { order_by: 'id[DESC]', per_page: 200, after: cursor };
    const { items, more } = await pageOf(get, '/events', query);
    const last = items.at(-1);
    return {
      bodies: items.filter((e) => entityOf(e.event_type) && !isBefore(e.occurred_at, since)),
      next: more && !isBefore(last?.occurred_at, since) ? textOf(last?.event_id) : undefined,
    };
  },

  objects: ({ since, cursor }, get) =>
    pageAcross(ENTITIES, cursor, async (entity, after) => {
      const from = since && entity === 'transaction' ? instantAt(since * 1000) : undefined;
      const per_page = PAGE_SIZES[entity];
      const query = { order_by: 'id[ASC]', after, per_page, 'created_at[GTE]': from };
      const { items, more, date } = await pageOf(get, `/${entity}s`, query);
      const wanted = items.filter((item) => !isBefore(item.created_at, since));
      return {
        bodies: wanted.map((item) => lookupEvent(entity, item, date)),
        next: more ? textOf(items.at(-1)?.id) : undefined,
      };
    }),
};
