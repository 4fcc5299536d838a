import type { Kind } from '../../domain/kinds/kinds.js';
import type { Role } from '../../domain/kinds/payment.js';
import { type Json, type JsonObject, objectOf } from '../../platform/values/json.js';
import type { State } from '../provider.js';
import { invoiceState, subscriptionState } from './billing.js';
import { type EventContext, idOf } from './members.js';
import {
  chargeState,
  disputeState,
  intentState,
  invoicePaymentState,
  refundState,
  sessionReferences,
  sessionState,
} from './payments.js';

/** The API path of each type of object that is projected, keyed by its `object` member. */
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

/** Which resource a Stripe object is, or is a part of, and how to read its state. */
export interface ObjectMapping {
  kind: Kind;
  id: Json | undefined;
  role?: Role;
  stateOf(object: JsonObject, context: EventContext): State;
}

function paymentIdOf(object: JsonObject): Json | undefined {
  const { charge } = object;
  return idOf(object.payment_intent) ?? idOf(objectOf(charge).payment_intent) ?? idOf(charge);
}

export function mappingOf(object: JsonObject, type = object.object): ObjectMapping | undefined {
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
      return ifLinked({ kind, id: paymentIdOf(object), role: 'refund', stateOf: refundState });
    case 'dispute':
      return { kind, id: paymentIdOf(object), role: 'dispute', stateOf: disputeState };
    case 'checkout.session':
      return (
        ifLinked({ kind, id: paymentIdOf(object), role: 'session', stateOf: sessionState }) ??
        ifLinked({
          kind: 'invoice',
          id: idOf(object.invoice),
          role: 'session',
          stateOf: sessionReferences,
        })
      );
    case 'invoice_payment': {
      const paymentId = paymentIdOf(objectOf(object.payment));
      return ifLinked({ kind, id: paymentId, role: 'session', stateOf: invoicePaymentState });
    }
    default:
      return undefined;
  }
}

/**
 * Drops a part that belongs to no resource. That is normal, as for a session that only saved a
 * card.
 */
function ifLinked(mapping: ObjectMapping): ObjectMapping | undefined {
  return mapping.id == null ? undefined : mapping;
}
