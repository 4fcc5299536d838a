import { compareDecimals, type Decimal, isPositive, less } from '../../platform/values/decimal.js';
import { type Json, type JsonObject, objectOf, objectsOf } from '../../platform/values/json.js';
import { decimalOf } from '../minor-units.js';
import type { State } from '../provider.js';
import { statusIn, wordOf } from '../status-words.js';
import { type EventContext, idOf, metadataOf, orderIdOf } from './members.js';

const BASIL = '2025-03-31';

const INTENT_STATUSES = {
  requires_payment_method: 'pending',
  requires_source: 'pending',
  requires_confirmation: 'pending',
  requires_action: 'pending',
  requires_source_action: 'pending',
  processing: 'pending',
  requires_capture: 'authorized',
};

const DISPUTE_STATUSES = {
  needs_response: 'open',
  under_review: 'open',
  warning_needs_response: 'open',
  warning_under_review: 'open',
  appeal_needs_response: 'open',
  appeal_under_review: 'open',
  warning_closed: 'won',
  prevented: 'won',
  charge_refunded: 'won',
};

/**
 * Before API version basil, Stripe counts an amount that was authorized but not captured as
 * refunded, and creates a Refund for it.
 */
function reportsUncapturedAsRefund(object: JsonObject, { apiVersion }: EventContext): boolean {
  // A fetched object has no API version. Basil removed `invoice`, so that member marks an older
  // one.
  return apiVersion ? apiVersion < BASIL : 'invoice' in object;
}

function positive(value: Json | undefined): Decimal | undefined {
  const decimal = decimalOf(value);
  return isPositive(decimal) ? decimal : undefined;
}

function paymentFields(object: JsonObject): State['fields'] {
  return {
    provider_status: object.status,
    customer_id: idOf(object.customer),
    currency: object.currency,
    order_id: orderIdOf(object),
    invoice_id: idOf(object.invoice),
  };
}

function methodOf(charge: JsonObject | undefined): Json | undefined {
  return objectOf(charge?.payment_method_details).type;
}

export function intentState(intent: JsonObject, context: EventContext): State {
  const { money, type } = context;
  const stated = statusIn(INTENT_STATUSES, intent.status);
  // Stripe has no failed status: a declined intent goes back to waiting for a payment method.
  const declined =
    /^requires_(payment_method|source)$/.test(wordOf(intent.status)) &&
    (intent.last_payment_error != null || type === 'payment_intent.payment_failed');
  const received = stated === 'succeeded' ? positive(intent.amount_received) : undefined;
  const kept = stated === 'canceled' ? '0' : received;
  const released = kept && positive(less(decimalOf(intent.amount) ?? '0', kept));
  const [charge = objectOf(intent.latest_charge)] = objectsOf(objectOf(intent.charges).data);
  return {
    fields: {
      ...paymentFields(intent),
      status: declined ? 'failed' : stated,
      amount: money(received ?? intent.amount),
      amount_released: reportsUncapturedAsRefund(intent, context) ? money(released) : undefined,
      paid_at: type === 'payment_intent.succeeded' ? context.time : undefined,
      method: methodOf(charge),
    },
    metadata: metadataOf(intent),
  };
}

export function chargeState(charge: JsonObject, context: EventContext): State {
  const { money } = context;
  const stated = statusIn({ paid: 'succeeded' }, charge.status);
  const refunded = positive(charge.amount_refunded);
  const fields = { ...paymentFields(charge), method: methodOf(charge) };
  const metadata = metadataOf(charge);

  if (stated !== 'succeeded' || charge.captured === false) {
    const released = refunded !== undefined || context.type === 'charge.expired';
    const status = stated !== 'succeeded' ? stated : released ? 'canceled' : 'authorized';
    const amounts = { amount: money(charge.amount), amount_released: money(refunded) };
    return { fields: { ...fields, ...amounts, status }, metadata };
  }

  const captured = positive(charge.amount_captured);
  const rest = captured && positive(less(decimalOf(charge.amount) ?? '0', captured));
  const counted =
    rest && compareDecimals(refunded, rest) >= 0 && reportsUncapturedAsRefund(charge, context);
  return {
    fields: {
      ...fields,
      status: 'succeeded',
      amount: money(captured ?? charge.amount),
      amount_refunded: money(counted ? less(refunded ?? '0', rest) : charge.amount_refunded),
      amount_released: counted ? money(rest) : undefined,
      paid_at: charge.created,
    },
    metadata,
  };
}

function refundOrDisputeFields(object: JsonObject, { money }: EventContext): State['fields'] {
  return {
    provider_status: object.status,
    amount: money(object.amount),
    currency: object.currency,
  };
}

export function refundState(refund: JsonObject, context: EventContext): State {
  const status = statusIn({ requires_action: 'pending' }, refund.status);
  return { fields: { ...refundOrDisputeFields(refund, context), status, paid_at: refund.created } };
}

export function disputeState(dispute: JsonObject, context: EventContext): State {
  const status = statusIn(DISPUTE_STATUSES, dispute.status);
  return { fields: { ...refundOrDisputeFields(dispute, context), status } };
}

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
    },
    metadata: metadataOf(session),
  };
}

/** From basil on, an InvoicePayment is the only link between a payment and its invoice. */
export function invoicePaymentState(link: JsonObject, { money }: EventContext): State {
  const status = wordOf(link.status);
  const invoice_id = status === 'canceled' ? null : idOf(link.invoice);
  if (status !== 'paid') return { fields: { invoice_id } };
  return {
    fields: {
      invoice_id,
      status: 'succeeded',
      provider_status: link.status,
      amount: money(link.amount_paid),
      currency: link.currency,
      paid_at: objectOf(link.status_transitions).paid_at,
    },
  };
}
