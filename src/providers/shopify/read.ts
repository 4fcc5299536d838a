import { less, sum } from '../../platform/values/decimal.js';
import {
  type Json,
  type JsonObject,
  objectOf,
  objectsOf,
  textOf,
} from '../../platform/values/json.js';
import { decimalOf } from '../minor-units.js';
import type { Report } from '../provider.js';
import { statusIn, wordOf } from '../status-words.js';

const PAYMENT_STATUSES = { authorized: 'pending', voided: 'unpaid', expired: 'unpaid' };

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

/** The amount received less refunds, in the shop's currency. */
function amountPaid(order: JsonObject, paymentStatus: Json | undefined): Json | undefined {
  const total = decimalOf(order.total_price);
  if (total === undefined || paymentStatus === undefined) return undefined;
  if (paymentStatus === 'paid') return total;
  if (paymentStatus === 'partially_paid') {
    const due = decimalOf(order.current_total_price) ?? total;
    return less(due, decimalOf(order.total_outstanding) ?? due);
  }
  if (paymentStatus !== 'partially_refunded') return '0';

  const refunds = objectsOf(order.refunds)
    .flatMap((refund) => objectsOf(refund.transactions))
    .filter(({ kind, status }) => wordOf(kind) === 'refund' && wordOf(status) === 'success');
  // Transactions are in the buyer's currency, so they can be summed only if that is the shop's too.
  const usable =
    refunds.length > 0 && refunds.every((r) => (r.currency ?? order.currency) === order.currency);
  if (!usable) return order.current_total_price ?? total;
  return less(total, sum(refunds.map((refund) => decimalOf(refund.amount))));
}

export function readShopifyBody(body: JsonObject): Report {
  if (!isOrder(body)) {
    const subject = { kind: 'order', id: body.order_id } as const;
    return { subject, ignored: 'unknown_type', details: 'the body is not a whole order' };
  }
  const payment_status = statusIn(PAYMENT_STATUSES, body.financial_status);
  const attributes = objectsOf(body.note_attributes).map((a) => [textOf(a.name) ?? '', a.value]);
  return {
    subject: { kind: 'order', id: idOf(body) },
    statements: [
      {
        time: body.updated_at,
        fields: {
          status: statusOf(body),
          provider_status: body.financial_status,
          payment_status,
          customer_id: body.customer && idOf(objectOf(body.customer)),
          amount: body.total_price,
          amount_paid: amountPaid(body, payment_status),
          currency: body.currency,
        },
        metadata: Object.fromEntries(attributes) as JsonObject,
      },
    ],
  };
}
