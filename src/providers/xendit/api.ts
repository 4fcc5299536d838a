import { type Json, type JsonObject, objectOf, textOf } from '../../platform/values/json.js';
import {
  basicAuthorization,
  getObject,
  isBefore,
  pageAcross,
  unexpectedAnswer,
} from '../api-calls.js';
import { ApiFailure, type Get, type Page, type ProviderApi } from '../provider-api.js';
import { wordOf } from '../status-words.js';
import { callbackOf } from './callback.js';
import { createdSince, invoicePage, invoicesOfOrder, listAll, listPage } from './lists.js';

const V3_HEADERS = { 'api-version': '2024-11-11' };

async function fetchOne(get: Get, path: string, id: string): Promise<JsonObject | undefined> {
  const body = (await getObject(get, path, id, path.startsWith('/v3/') ? V3_HEADERS : undefined))
    ?.body;
  if (body && body.status == null) throw unexpectedAnswer(path);
  return body;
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

/** Adds the refunds of payments that belong to one payment request. */
async function paymentsWithRefunds(get: Get, payments: JsonObject[]): Promise<Json[]> {
  const bodies = payments.map(asPayment);
  const payment_request_id = textOf(payments.find(hasSucceeded)?.payment_request_id);
  if (!payment_request_id) return bodies;
  for (const refund of await listAll(get, '/refunds', { payment_request_id })) {
    bodies.push(await asRefund(get, refund));
  }
  return bodies;
}

/** An invoice stays `PAID` when it is refunded, so only the list of refunds tells of that. */
async function invoicesWithRefunds(get: Get, invoices: JsonObject[]): Promise<Json[]> {
  const bodies: Json[] = [...invoices];
  for (const { id, status } of invoices) {
    if (!['paid', 'settled'].includes(wordOf(status))) continue;
    for (const refund of await listAll(get, '/refunds', { invoice_id: textOf(id) })) {
      bodies.push(await asRefund(get, refund));
    }
  }
  return bodies;
}

/** `request` is the payment request, which is needed for a payment of the older API. */
async function findPayment(get: Get, id: string, request?: string): Promise<JsonObject[]> {
  const payment = await fetchIfV3(get, '/v3/payments/{id}', id);
  if (payment) return [payment];
  return request ? (await paymentsOf(get, request)).filter((each) => each.id === id) : [];
}

/** The list of refunds has no filter by time, and its order is not documented, so all of it is read. */
async function invoiceRefundPage(get: Get, since: number, cursor?: string): Promise<Page> {
  const { bodies, next } = await listPage(get, '/refunds', {}, cursor);
  const wanted = bodies.filter((refund) => refund.invoice_id && !isBefore(refund.created, since));
  return { bodies: await Promise.all(wanted.map((refund) => asRefund(get, refund))), next };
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
  const payments = await listAll(get, `/v2/payment_methods/${method}/payments`, {
    payment_request_id: id,
  });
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
  resetHeader: 'rate-limit-reset',

  accounts: {
    namesOwn: true,
    headers: (account) => ({ 'for-user-id': account }),
    label: (body, account) => ({ ['event' in body ? 'business_id' : 'user_id']: account, ...body }),
  },

  addressOf(payload) {
    const body = payload.object();
    const { about, data } = callbackOf(payload);
    return {
      account: body.business_id ?? objectOf(body.data).business_id ?? data.user_id,
      parent: about === 'payment' && !data.payment_id ? data.payment_request_id : undefined,
    };
  },

  async fetch({ type, id, parent }, get) {
    if (type === 'payment') return paymentsWithRefunds(get, await findPayment(get, id, parent));
    if (type === 'payment_request') return paymentsWithRefunds(get, await paymentsOf(get, id));
    if (type === 'order') return invoicesWithRefunds(get, await invoicesOfOrder(get, id));
    if (type === 'session') return fetchSession(get, id);
    const found = await fetchOne(
      get,
      type === 'refund' ? '/refunds/{id}' : '/v2/invoices/{id}',
      id,
    );
    if (!found) return [];
    return type === 'refund' ? [await asRefund(get, found)] : invoicesWithRefunds(get, [found]);
  },

  objects: ({ since, cursor }, get) =>
    pageAcross(['invoices', 'refunds'], cursor, (list, listCursor) =>
      list === 'invoices'
        ? invoicePage(get, createdSince(since), listCursor)
        : invoiceRefundPage(get, since, listCursor),
    ),
};
