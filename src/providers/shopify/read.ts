import {
  type Json,
  type JsonObject,
  objectOf,
  objectsOf,
  textOf,
} from '../../platform/values/json.js';
import { type News, withNews } from '../news.js';
import type { Report, Statement } from '../provider.js';
import { statusIn, wordOf } from '../status-words.js';
import { amountsOf } from './amounts.js';
import { refundsOf } from './refunds.js';

const PAYMENT_STATUSES = { authorized: 'pending', voided: 'unpaid', expired: 'unpaid' };

/** The topics that are sent because a status was reached. `orders/updated` is sent for any change. */
const NEWS = new Map<string, News>([
  ['orders/create', 'all'],
  ['orders/paid', 'all'],
  ['orders/partially_fulfilled', 'status'],
  ['orders/fulfilled', 'status'],
  ['orders/cancelled', 'status'],
]);

/** The global id is text, so it is exact even if a tool has rounded the numeric `id`. */
function idOf(object: JsonObject): Json | undefined {
  return /\/(\d+)$/.exec(textOf(object.admin_graphql_api_id) ?? '')?.[1] ?? object.id;
}

/** The topic is not signed, so only the body can say that it is an order. */
export function isOrder(body: JsonObject): boolean {
  const globalId = textOf(body.admin_graphql_api_id);
  if (globalId && !globalId.startsWith('gid://shopify/Order/')) return false;
  return 'financial_status' in body || 'cancelled_at' in body;
}

function statusOf(order: JsonObject): string {
  if (order.cancelled_at != null) return 'canceled';
  const fulfillment = wordOf(order.fulfillment_status);
  if (fulfillment !== 'fulfilled') return fulfillment === 'partial' ? 'processing' : 'open';
  const parcels = objectsOf(order.fulfillments).filter((f) => wordOf(f.status) === 'success');
  const arrived = parcels.every((parcel) => wordOf(parcel.shipment_status) === 'delivered');
  return parcels.length > 0 && arrived ? 'delivered' : 'shipped';
}

export function readShopifyBody(body: JsonObject, topic: string | undefined): Report {
  if (!isOrder(body)) {
    const subject = { kind: 'order', id: body.order_id } as const;
    return { subject, ignored: 'unknown_type', details: 'the body is not a whole order' };
  }
  const payment_status = statusIn(PAYMENT_STATUSES, body.financial_status);
  const attributes = objectsOf(body.note_attributes).map((a) => [textOf(a.name) ?? '', a.value]);
  const refunds = refundsOf(body);
  const amounts = amountsOf(body, refunds);
  const own: Statement = {
    time: body.updated_at,
    fields: {
      status: statusOf(body),
      provider_status: body.financial_status,
      payment_status,
      customer_id: body.customer && idOf(objectOf(body.customer)),
      currency: body.currency,
      ...amounts,
    },
    metadata: Object.fromEntries(attributes) as JsonObject,
  };

  const statements = withNews(own, NEWS.get(wordOf(topic)));
  // With no time this ranks lowest, so it gives the price only if no other event does.
  if (amounts.amount === undefined) statements.push({ fields: { amount: body.total_price } });
  for (const { id, amount, time } of refunds.succeeded) {
    if (id == null || time == null) continue;
    const fields = { status: 'succeeded', amount, paid_at: time };
    statements.push({ part: { role: 'refund', id }, time: body.updated_at, fields });
  }
  return { subject: { kind: 'order', id: idOf(body) }, statements };
}
