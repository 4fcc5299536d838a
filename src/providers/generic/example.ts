import { type JsonObject, RawJson } from '../../platform/values/json.js';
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
  };
}
