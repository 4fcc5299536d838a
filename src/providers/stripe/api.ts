import { type JsonObject, objectOf, objectsOf, textOf } from '../../platform/values/json.js';
import { allPages, getObject, pageAcross, unexpectedAnswer, withQuery } from '../api-calls.js';
import type { Get, Page, ProviderApi } from '../provider-api.js';
import { orderIdOf } from './members.js';
import { PATHS, mappingOf } from './objects.js';
import { lookupEvent } from './read.js';

type Query = Record<string, string | number | undefined>;

/** Invoice payments are left out, as older accounts can list them only invoice by invoice. */
const BACKFILLED_PATHS = [...PATHS].filter(([type]) => type !== 'invoice_payment');

function objectIn(event: JsonObject): JsonObject {
  return objectOf(objectOf(event.data).object);
}

/** Fetches one page of a list or a search as events, and keeps those that can be projected. */
async function pageOf(
  get: Get,
  path: string,
  query: Query,
  cursor: string | undefined,
): Promise<{ bodies: JsonObject[]; next?: string } | undefined> {
  const searching = path.endsWith('/search');
  const from = { [searching ? 'page' : 'starting_after']: cursor };
  const answer = await get(withQuery(path, { ...query, limit: 100, ...from }));
  if (!answer) return undefined;
  const { data, has_more, next_page } = objectOf(answer.body);
  if (!Array.isArray(data)) throw unexpectedAnswer(path);
  const items = objectsOf(data);
  const events = path === '/v1/events' ? items : items.map((o) => lookupEvent(o, answer.date));
  return {
    bodies: events.filter((event) => mappingOf(objectIn(event))),
    next: has_more ? textOf(searching ? next_page : items.at(-1)?.id) : undefined,
  };
}

function fetchAll(get: Get, path: string, query: Query): Promise<JsonObject[]> {
  return allPages(async (cursor) => (await pageOf(get, path, query, cursor)) ?? { bodies: [] });
}

async function fetchOne(get: Get, type: string, id: string): Promise<JsonObject[]> {
  const path = PATHS.get(type);
  const answer = path && (await getObject(get, `${path}/{id}`, id));
  if (!answer) return [];
  if (answer.body.object !== type) throw unexpectedAnswer(path);
  return [lookupEvent(answer.body, answer.date)];
}

/**
 * Adds the charges, refunds, disputes and Checkout Sessions that can affect a payment. `payment` is
 * a PaymentIntent, or a charge that has no intent.
 */
async function withParts(get: Get, payment: JsonObject): Promise<JsonObject[]> {
  const object = objectIn(payment);
  const isIntent = object.object === 'payment_intent';
  const filter = { [isIntent ? 'payment_intent' : 'charge']: textOf(object.id) };
  const events = [payment, ...(isIntent ? await fetchAll(get, '/v1/charges', filter) : [])];
  const objects = events.map(objectIn);
  const lists = {
    // Refunds are listed even if nothing is refunded now, because a refund can fail after it
    // succeeded.
    '/v1/refunds': objects.some(({ status }) => status === 'succeeded'),
    '/v1/disputes': objects.some(({ disputed }) => disputed),
    '/v1/checkout/sessions': isIntent && !orderIdOf(object),
  };
  for (const [path, needed] of Object.entries(lists)) {
    if (needed) events.push(...(await fetchAll(get, path, filter)));
  }
  return events;
}

async function fetchOrder(get: Get, id: string): Promise<JsonObject[]> {
  const query = `metadata["order_id"]:"${id.replace(/["\\]/g, '\\$&')}"`;
  const events: JsonObject[] = [];
  for (const type of ['payment_intent', 'invoice']) {
    // Search results can be out of date, so each object is fetched again by its id.
    for (const found of await fetchAll(get, `${PATHS.get(type)}/search`, { query })) {
      events.push(...(await fetchObject(get, type, textOf(objectIn(found).id) ?? '')));
    }
  }
  return events;
}

async function fetchObject(get: Get, type: string, id: string): Promise<JsonObject[]> {
  if (type !== 'payment' && type !== 'payment_intent') return fetchOne(get, type, id);
  const [payment] = await fetchOne(get, /^(ch|py)_/.test(id) ? 'charge' : 'payment_intent', id);
  return payment ? withParts(get, payment) : [];
}

async function requiredPage(...request: Parameters<typeof pageOf>): Promise<Page> {
  const page = await pageOf(...request);
  if (!page) throw unexpectedAnswer(request[1]);
  return page;
}

export const stripeApi: ProviderApi = {
  url: () => 'https://api.stripe.com',
  authorization: (key) => `Bearer ${key}`,
  requestsPerSecond: (mode) => (mode === 'live' ? 20 : 10),
  kinds: ['invoice', 'subscription', 'payment', 'order'],

  fetch: ({ type, id }, get) =>
    type === 'order' ? fetchOrder(get, id) : fetchObject(get, type, id),

  events: ({ since, cursor }, get) =>
    requiredPage(get, '/v1/events', { 'created[gte]': since }, cursor),

  objects: ({ since, cursor }, get) =>
    pageAcross(BACKFILLED_PATHS, cursor, ([type, path], listCursor) => {
      const status = type === 'subscription' ? 'all' : undefined;
      return requiredPage(get, path, { 'created[gte]': since || undefined, status }, listCursor);
    }),
};
