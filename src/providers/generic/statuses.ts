import { type Kind, statusesOf } from '../../domain/kinds/kinds.js';
import { PAYMENT_STATUSES } from '../../domain/kinds/order.js';

const SUCCESS = 'success successful succeeded complete completed';

function vocabulary(own: readonly string[], synonyms: Record<string, string>): Map<string, string> {
  const words = Object.entries(synonyms).flatMap(([status, list]) =>
    list.split(' ').map((word): [string, string] => [word, status]),
  );
  return new Map([...words, ...own.map((status): [string, string] => [status, status])]);
}

const WORDS: Record<Kind, Map<string, string>> = {
  invoice: vocabulary(statusesOf('invoice'), {
    open: 'pending unpaid issued sent finalized partially_paid failed payment_failed',
    past_due: 'overdue',
    void: 'voided canceled cancelled',
    paid: `${SUCCESS} settled payment_succeeded`,
  }),
  payment: vocabulary(statusesOf('payment'), {
    pending: 'processing initiated unpaid waiting',
    authorized: 'authorised',
    failed: 'failure declined denied rejected',
    canceled: 'cancelled void voided',
    succeeded: `${SUCCESS} paid captured settled settlement`,
    reversed: 'chargeback charged_back',
  }),
  order: vocabulary(statusesOf('order'), {
    open: 'new pending placed confirmed',
    processing: 'in_progress packed',
    shipped: 'dispatched fulfilled in_transit',
    delivered: SUCCESS,
    canceled: 'cancelled void voided expired',
  }),
  subscription: vocabulary(statusesOf('subscription'), {
    incomplete: 'pending',
    trialing: 'trial trialling',
    active: 'activated renewed resumed reactivated',
    past_due: 'overdue',
    paused: 'suspended',
    canceled: 'cancelled deleted ended expired terminated incomplete_expired',
  }),
};

const PAYMENT_WORDS = vocabulary(PAYMENT_STATUSES, {
  unpaid: 'failed payment_failed',
  paid: 'succeeded payment_succeeded settled captured',
});

function normalize(word: string): string {
  return word.trim().toLowerCase().replace(/[ -]/g, '_');
}

/** Translates a sender's word into a status of this kind, if it is one or a known synonym. */
export function statusFor(kind: Kind, word: string): string | undefined {
  return WORDS[kind].get(normalize(word));
}

/** Translates a sender's word into an order's `payment_status`. */
export function paymentStatusFor(word: string): string | undefined {
  return PAYMENT_WORDS.get(normalize(word));
}
