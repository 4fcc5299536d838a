import { type JsonObject, RawJson } from '../../platform/values/json.js';
import { EXAMPLE_PERIOD_SECONDS, EXAMPLE_PRODUCT } from '../examples.js';
import type { ExampleOptions } from '../provider.js';
import { splitType } from './resource.js';

/** A made-up resource for an event type such as `payment.succeeded`. */
export function exampleResource(type: string, options: ExampleOptions): JsonObject {
  const kind = splitType(type)?.kind;
  if (!kind) throw new Error(`${type} is not a type such as payment.succeeded or order.shipped`);
  return {
    id: kind === 'order' ? options.orderId : `${kind}_${options.orderId}`,
    order_id: kind === 'payment' || kind === 'invoice' ? options.orderId : undefined,
    amount: new RawJson(options.amount),
    currency: options.currency ?? 'IDR',
    status: options.status,
    metadata: options.metadata,
    ...(kind === 'subscription' && subscriptionMembers(options)),
  };
}

function subscriptionMembers({ price, quantity, now }: ExampleOptions): JsonObject {
  return {
    items: [{ product_id: EXAMPLE_PRODUCT, price_id: price, lookup_key: price, quantity }],
    current_period_start: now,
    current_period_end: now + EXAMPLE_PERIOD_SECONDS,
  };
}
