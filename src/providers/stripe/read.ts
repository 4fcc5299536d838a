import { isObject, type JsonObject, objectOf, textOf } from '../../values/json.js';
import type { Report, SourceOptions, State } from '../provider.js';
import { invoiceState, subscriptionCurrency, subscriptionState } from './billing.js';
import { type Money, moneyIn, withPrevious } from './members.js';

export function readStripeEvent(event: JsonObject, options: SourceOptions): Report {
  const type = textOf(event.type) ?? '';
  const data = objectOf(event.data);
  const object = objectOf(data.object);
  const kind = object.object;
  if ((kind !== 'invoice' && kind !== 'subscription') || type === 'invoice.upcoming') {
    return { ignored: 'unknown_type', details: `${type} events are not projected` };
  }
  const stateOf: (object: JsonObject, money: Money) => State =
    kind === 'invoice' ? invoiceState : subscriptionState;
  const money = moneyIn(textOf(subscriptionCurrency(object)) ?? options.currency);
  const { fields, metadata } = stateOf(object, money);
  if (type === 'invoice.deleted') fields.status = 'deleted';
  const previous = data.previous_attributes;
  const before = isObject(previous) ? stateOf(withPrevious(object, previous), money) : null;
  return {
    subject: { kind, id: object.id },
    statements: [{ time: event.created, attempts: object.attempt_count, fields, metadata, before }],
  };
}
