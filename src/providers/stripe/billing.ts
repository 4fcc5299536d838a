import {
  type Json,
  type JsonObject,
  objectOf,
  objectsOf,
  textOf,
} from '../../platform/values/json.js';
import { totalOf } from '../minor-units.js';
import type { State } from '../provider.js';
import { statusIn } from '../status-words.js';
import { type EventContext, idOf, metadataOf, orderIdOf } from './members.js';

export function invoiceState(invoice: JsonObject, { money, type }: EventContext): State {
  // Stripe's API version basil moved the subscription and its details under `parent`.
  const details = objectOf(
    objectOf(invoice.parent).subscription_details ?? invoice.subscription_details,
  );
  const subscription = idOf(details.subscription ?? invoice.subscription);
  const orderId = orderIdOf(invoice);
  return {
    fields: {
      status: type === 'invoice.deleted' ? 'deleted' : statusIn({}, invoice.status),
      provider_status: invoice.status,
      customer_id: idOf(invoice.customer),
      amount: money(invoice.amount_due),
      currency: invoice.currency,
      // Stripe leaves `amount_paid` at zero for money that the merchant collected by hand.
      amount_paid: money(invoice.paid_out_of_band ? invoice.amount_due : invoice.amount_paid),
      paid_at: objectOf(invoice.status_transitions).paid_at,
      subscription_id: subscription === undefined && 'parent' in invoice ? null : subscription,
      order_id: orderId ?? orderIdOf(details) ?? orderId,
    },
    metadata: metadataOf(invoice),
  };
}

export function subscriptionState(subscription: JsonObject, { money }: EventContext): State {
  const items = objectsOf(objectOf(subscription.items).data);
  return {
    fields: {
      status: statusIn({ incomplete_expired: 'canceled' }, subscription.status),
      provider_status: subscription.status,
      customer_id: idOf(subscription.customer),
      amount: items.length === 0 ? undefined : money(listPrice(subscription, items)),
      currency: subscriptionCurrency(subscription),
      current_period_end: subscription.current_period_end ?? periodEnd(items),
      cancel_at_period_end: subscription.cancel_at_period_end,
    },
    metadata: metadataOf(subscription),
  };
}

function priceOf(item: JsonObject): JsonObject {
  return objectOf(item.price ?? item.plan);
}

/** Before 2022 a subscription named no currency of its own. */
export function subscriptionCurrency(subscription: JsonObject): Json | undefined {
  const [item = subscription] = objectsOf(objectOf(subscription.items).data);
  return subscription.currency ?? priceOf(item).currency;
}

/** The price of one period before tax and discounts, or `null` if the items do not determine it. */
function listPrice(subscription: JsonObject, items: JsonObject[]): Json {
  const currency = subscriptionCurrency(subscription);
  const lines = items.map((item) => {
    const price = priceOf(item);
    const plain = !price.transform_quantity && (price.currency ?? currency) === currency;
    return { unit: plain ? (price.unit_amount ?? price.amount) : null, quantity: item.quantity };
  });
  return objectOf(subscription.items).has_more ? null : totalOf(lines);
}

/** From basil on, each item has a period. The subscription next renews when the first one ends. */
function periodEnd(items: JsonObject[]): Json | undefined {
  const ends = items.map((item) => Number(textOf(item.current_period_end))).filter(Boolean);
  return ends.length === 0 ? undefined : ends.reduce((a, b) => Math.min(a, b));
}
