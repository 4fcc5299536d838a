import type { Kind } from '../../domain/kinds/kinds.js';
import type { Role } from '../../domain/kinds/payment.js';
import { type Json, type JsonObject, objectOf } from '../../platform/values/json.js';
import type { State } from '../provider.js';
import { invoiceState, subscriptionState } from './billing.js';
import { type Context, idOf } from './members.js';
import {
  chargeState,
  disputeState,
  intentState,
  invoicePaymentState,
  refundState,
  sessionNames,
  sessionState,
} from './payments.js';

/** Where the API keeps each object that is projected, by its `object` member. */
export const PATHS: ReadonlyMap<unknown, string> = new Map([
  ['subscription', '/v1/subscriptions'],
  ['invoice', '/v1/invoices'],
  ['payment_intent', '/v1/payment_intents'],
  ['charge', '/v1/charges'],
  ['refund', '/v1/refunds'],
  ['dispute', '/v1/disputes'],
  ['checkout.session', '/v1/checkout/sessions'],
  ['invoice_payment', '/v1/invoice_payments'],
]);

/** The resource that an object is, or is a part of. */
export interface Place {
  kind: Kind;
  id: Json | undefined;
  role?: Role;
  stateOf(object: JsonObject, context: Context): State;
}

function paymentIdOf(object: JsonObject): Json | undefined {
  const { charge } = object;
  return idOf(object.payment_intent) ?? idOf(objectOf(charge).payment_intent) ?? idOf(charge);
}

export function placeOf(object: JsonObject, type = object.object): Place | undefined {
  const { id } = object;
  const kind = 'payment';
  switch (type) {
    case 'invoice':
      return { kind: 'invoice', id, stateOf: invoiceState };
    case 'subscription':
      return { kind: 'subscription', id, stateOf: subscriptionState };
    case 'payment_intent':
      return { kind, id, stateOf: intentState };
    case 'charge':
      return { kind, id: paymentIdOf(object) ?? id, role: 'charge', stateOf: chargeState };
    case 'refund':
      return partOf({ kind, id: paymentIdOf(object), role: 'refund', stateOf: refundState });
    case 'dispute':
      return { kind, id: paymentIdOf(object), role: 'dispute', stateOf: disputeState };
    case 'checkout.session':
      return (
        partOf({ kind, id: paymentIdOf(object), role: 'session', stateOf: sessionState }) ??
        partOf({
          kind: 'invoice',
          id: idOf(object.invoice),
          role: 'session',
          stateOf: sessionNames,
        })
      );
    case 'invoice_payment': {
      const paymentId = paymentIdOf(objectOf(object.payment));
      return partOf({ kind, id: paymentId, role: 'session', stateOf: invoicePaymentState });
    }
    default:
      return undefined;
  }
}

/** Some objects rightly belong to nothing, such as a session that only saved a card. */
function partOf(place: Place): Place | undefined {
  return place.id == null ? undefined : place;
}
