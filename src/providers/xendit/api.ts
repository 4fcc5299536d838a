import { instantAt } from '../../platform/values/instant.js';
import {
  type Json,
  type JsonObject,
  objectOf,
  objectsOf,
  textOf,
} from '../../platform/values/json.js';
import {
  allPages,
  basicAuthorization,
  getObject,
  unexpectedAnswer,
  withQuery,
} from '../api-calls.js';
import { ApiFailure, type Get, type ProviderApi } from '../provider-api.js';
import { wordOf } from '../status-words.js';

const V3_HEADERS = { 'api-version': '2024-11-11' };

async function fetchOne(get: Get, path: string, id: string): Promise<JsonObject | undefined> {
  const body = (await getObject(get, path, id, path.startsWith('/v3/') ? V3_HEADERS : undefined))
    ?.body;
  if (body && body.status == null) throw unexpectedAnswer(path);
  return body;
}

/** Xendit does not say whether there are more invoices, so paging goes on until a page is empty. */
async function invoicePage(
  get: Get,
  filter: Record<string, string | undefined>,
  cursor: string | undefined,
): Promise<{ bodies: JsonObject[]; next?: string }> {
  const answer = await get(
    withQuery('/v2/invoices', { ...filter, limit: 100, last_invoice: cursor }),
  );
  if (!answer && filter.external_id) return { bodies: [] };
  if (!Array.isArray(answer?.body)) throw unexpectedAnswer('/v2/invoices');
  const bodies = objectsOf(answer.body);
  const last = textOf(bodies.at(-1)?.id);
  return last === cursor ? { bodies: [] } : { bodies, next: last };
}

/** Fetches all pages of a list, filtered by one payment request. */
function listForRequest(get: Get, path: string, request: string): Promise<JsonObject[]> {
  return allPages(async (after_id) => {
    const answer = await get(
      withQuery(path, { payment_request_id: request, limit: 100, after_id }),
    );
    const { data = [], has_more } = objectOf(answer?.body);
    const bodies = objectsOf(data);
    return { bodies, next: has_more ? textOf(bodies.at(-1)?.id) : undefined };
  });
}

const hasSucceeded = ({ status }: JsonObject): boolean => wordOf(status) === 'succeeded';
const asPayment = (data: JsonObject): Json => ({ event: 'payment.fetched', data });

/** The v3 API answers 400 to an id of the older API, which is treated here as not found. */
function fetchIfV3(get: Get, path: string, id: string): Promise<JsonObject | undefined> {
  return fetchOne(get, path, id).catch((error: unknown) => {
    if (error instanceof ApiFailure && error.status === 400) return undefined;
    throw error;
  });
}

async function paymentIdOf(get: Get, request: string): Promise<Json | undefined> {
  const latest = (await fetchIfV3(get, '/v3/payment_requests/{id}', request))?.latest_payment_id;
  return latest ?? (await paymentsOf(get, request)).find(hasSucceeded)?.id;
}

/**
 * A refund may give only the payment request's id, even in `payment_id`. The payment's own id then
 * has to be looked up.
 */
async function asRefund(get: Get, refund: JsonObject): Promise<Json> {
  const named = textOf(refund.payment_id) ?? textOf(refund.payment_request_id);
  const byRequest = named?.startsWith('pr-') && !refund.invoice_id;
  const payment_id = (named && byRequest && (await paymentIdOf(get, named))) || named;
  return { event: 'refund.fetched', data: { ...refund, payment_id } };
}

async function fetchPayment(get: Get, id: string): Promise<Json[]> {
  const payment = await fetchIfV3(get, '/v3/payments/{id}', id);
  if (!payment) return [];
  const bodies = [asPayment(payment)];
  const request = textOf(payment.payment_request_id);
  if (request && hasSucceeded(payment)) {
    for (const refund of await listForRequest(get, '/refunds', request)) {
      bodies.push(await asRefund(get, refund));
    }
  }
  return bodies;
}

async function fetchSession(get: Get, id: string): Promise<Json[]> {
  const data = await fetchOne(get, '/sessions/{id}', id);
  return data ? [{ event: 'payment_session.fetched', data }] : [];
}

/** A request of the older API does not name its payments, but its payment method lists them. */
async function paymentsOf(get: Get, id: string): Promise<JsonObject[]> {
  const request = await fetchOne(get, '/payment_requests/{id}', id);
  if (!request) return [];
  const method = encodeURIComponent(textOf(objectOf(request.payment_method).id) ?? '');
  const payments = await listForRequest(get, `/v2/payment_methods/${method}/payments`, id);
  if (payments.length === 0 && hasSucceeded(request)) {
    throw new ApiFailure(
      'the payment request has succeeded, but Xendit lists no payment of it yet',
    );
  }
  return payments;
}

export const xenditApi: ProviderApi = {
  url: () => 'https://api.xendit.co',
  authorization: basicAuthorization,
  confirms: true,
  requestsPerSecond: (mode) => (mode === 'live' ? 5 : 1),
  kinds: ['invoice', 'payment', 'order'],

  async fetch({ type, id }, get) {
    if (type === 'payment') return fetchPayment(get, id);
    if (type === 'payment_request') return (await paymentsOf(get, id)).map(asPayment);
    if (type === 'session') return fetchSession(get, id);
    if (type === 'order') return allPages((next) => invoicePage(get, { external_id: id }, next));
    const found = await fetchOne(
      get,
      type === 'refund' ? '/refunds/{id}' : '/v2/invoices/{id}',
      id,
    );
    if (!found) return [];
    return [type === 'refund' ? await asRefund(get, found) : found];
  },

  objects: ({ since, cursor }, get) =>
    invoicePage(get, { created_after: since ? instantAt(since * 1000) : undefined }, cursor),
};
