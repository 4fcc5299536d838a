import { compareDecimals, less } from '../../platform/values/decimal.js';
import { type Json, type JsonObject, objectOf, objectsOf } from '../../platform/values/json.js';
import { decimalOf, positive } from '../minor-units.js';
import type { State } from '../provider.js';
import { statusIn, wordOf } from '../status-words.js';
import { type EventContext, idOf, metadataOf, orderIdOf } from './members.js';

const BASIL = '2025-03-31';

/** A charge that succeeds later than this after it was made has been waiting for the bank. */
const MAX_INSTANT_CHARGE_SECONDS = 60;

const INTENT_STATUSES = {
  requires_payment_method: 'pending',
  requires_source: 'pending',
  requires_confirmation: 'pending',
  requires_action: 'pending',
  requires_source_action: 'pending',
  processing: 'pending',
  requires_capture: 'authorized',
};

/** Such an object was made through an older API version, whichever version shows it now. */
export function predatesBasil({ created }: JsonObject): boolean {
  return Number(decimalOf(created)) < Date.parse(BASIL) / 1000;
}

/**
 * Before API version basil, Stripe counts an amount that was authorized but not captured as
 * refunded, and creates a Refund for it.
 */
function reportsUncapturedAsRefund(object: JsonObject, { apiVersion }: EventContext): boolean {
  if (predatesBasil(object)) return true;
  // A fetched object has no API version. Basil removed `invoice`, so that member marks an older
  // one.
  return apiVersion ? apiVersion < BASIL : 'invoice' in object;
}

export function paymentFields(object: JsonObject): State['fields'] {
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
    const amounts = {
      amount: money(charge.amount),
      // What Stripe calls a refund here only released the authorization.
      amount_refunded: refunded && '0',
      amount_released: money(refunded),
    };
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
      captured_at: tellsOfLateCapture(charge, context) ? context.time : undefined,
    },
    metadata,
  };
}

/**
 * A charge has no time but `created`. For a manual capture or a bank debit, that can be days before the
 * money came, and only the event that is sent then has the right time.
 */
function tellsOfLateCapture(charge: JsonObject, { type, time, previous }: EventContext): boolean {
  if (type === 'charge.captured' || previous?.captured === false) return true;
  const waited = Number(decimalOf(time)) - Number(decimalOf(charge.created));
  return type === 'charge.succeeded' && waited > MAX_INSTANT_CHARGE_SECONDS;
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
