import { type JsonObject, objectOf } from '../../platform/values/json.js';
import { decimalOf, positive } from '../minor-units.js';
import type { State } from '../provider.js';
import { wordOf } from '../status-words.js';
import { type EventContext, idOf, metadataOf, orderIdOf } from './members.js';
import { paymentFields } from './payments.js';

/** The order and the customer of a Checkout Session. An invoice takes nothing else from it. */
export function sessionReferences(session: JsonObject): State {
  const order_id = orderIdOf(session) || session.client_reference_id;
  return { fields: { order_id, customer_id: idOf(session.customer) } };
}

export function sessionState(session: JsonObject, { money, type }: EventContext): State {
  let status = wordOf(session.status) === 'expired' ? 'expired' : 'pending';
  if (type === 'checkout.session.async_payment_failed') status = 'failed';
  if (wordOf(session.payment_status) === 'paid') status = 'succeeded';
  return {
    fields: {
      ...paymentFields(session),
      ...sessionReferences(session).fields,
      status,
      amount: money(session.amount_total),
      discount: money(positive(objectOf(session.total_details).amount_discount)),
    },
    metadata: metadataOf(session),
  };
}

/**
 * Whether a session has completed with nothing to pay, as for a trial or a coupon for the whole price.
 * One in `setup` mode requires no payment either, but it only saves a card and buys nothing.
 */
export function isFreeSession(session: JsonObject): boolean {
  return (
    decimalOf(session.amount_total) === '0' &&
    wordOf(session.mode) !== 'setup' &&
    !['open', 'expired'].includes(wordOf(session.status)) &&
    ['no_payment_required', 'paid'].includes(wordOf(session.payment_status))
  );
}

export function freeSessionState(session: JsonObject, context: EventContext): State {
  const { fields, metadata } = sessionState(session, context);
  // A session says only when it began, so its webhook has the better time.
  const captured_at = context.type === 'checkout.session.completed' ? context.time : undefined;
  return {
    fields: { ...fields, status: 'succeeded', paid_at: session.created, captured_at },
    metadata,
  };
}
