import { compareDecimals } from '../../platform/values/decimal.js';
import {
  type Json,
  type JsonObject,
  objectOf,
  objectsOf,
  textOf,
} from '../../platform/values/json.js';
import { decimalOf, positive, totalOf } from '../minor-units.js';
import type { State } from '../provider.js';
import { statusIn } from '../status-words.js';
import { type EventContext, idOf, metadataOf } from './members.js';

export function subscriptionState(subscription: JsonObject, { money }: EventContext): State {
  const items = objectsOf(objectOf(subscription.items).data);
  const next = nextToRenew(items);
  const end = subscription.current_period_end ?? next?.current_period_end;
  const pause = subscription.pause_collection;
  return {
    fields: {
      status: statusIn({ incomplete_expired: 'canceled' }, subscription.status),
      provider_status: subscription.status,
      customer_id: idOf(subscription.customer),
      amount: items.length === 0 ? undefined : money(listPrice(subscription, items)),
      currency: subscriptionCurrency(subscription),
      current_period_end: end,
      cancel_at_period_end: endsBy(subscription, end) || subscription.cancel_at_period_end,
      items: itemsOf(subscription, items),
      current_period_start: subscription.current_period_start ?? next?.current_period_start,
      trial_end: subscription.trial_end,
      cancel_at: subscription.cancel_at,
      ended_at: subscription.ended_at,
      collection_paused: pause === undefined ? undefined : pause !== null,
    },
    metadata: metadataOf(subscription),
  };
}

/** The customer portal cancels by setting `cancel_at`, and may leave `cancel_at_period_end` false. */
function endsBy({ cancel_at }: JsonObject, time: Json | undefined): boolean {
  const end = positive(cancel_at);
  return end !== undefined && compareDecimals(end, decimalOf(time)) <= 0;
}

function priceOf(item: JsonObject): JsonObject {
  return objectOf(item.price ?? item.plan);
}

/** Before subscriptions had items, each had one `plan` and `quantity` of its own. */
function itemsOf(subscription: JsonObject, listed: JsonObject[]): Json | undefined {
  if (listed.length === 0 && !subscription.plan) return undefined;
  return (listed.length > 0 ? listed : [subscription]).map((item) => {
    const { id, product, lookup_key } = priceOf(item);
    return { product_id: idOf(product), price_id: id, lookup_key, quantity: item.quantity };
  });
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
function nextToRenew(items: JsonObject[]): JsonObject | undefined {
  const end = (item: JsonObject): number => Number(textOf(item.current_period_end));
  const start = (item: JsonObject): number => Number(textOf(item.current_period_start));
  return items.filter(end).sort((a, b) => end(a) - end(b) || start(b) - start(a))[0];
}
