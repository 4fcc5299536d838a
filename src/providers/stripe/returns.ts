import { sum } from '../../platform/values/decimal.js';
import { type JsonObject, objectsOf } from '../../platform/values/json.js';
import { decimalOf, positive } from '../minor-units.js';
import type { State } from '../provider.js';
import { statusIn, wordOf } from '../status-words.js';
import type { EventContext } from './members.js';

// Refunds and disputes, which are the two ways in which money goes back.

/** The statuses that start with `warning` are those of an inquiry, which takes no money. */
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

function returnFields(object: JsonObject, { money }: EventContext): State['fields'] {
  return {
    provider_status: object.status,
    amount: money(object.amount),
    currency: object.currency,
  };
}

/** Stripe takes a refund from the balance when it is made, even if it is pending for a while. */
export function refundState(refund: JsonObject, context: EventContext): State {
  const status = statusIn({ requires_action: 'pending' }, refund.status);
  return { fields: { ...returnFields(refund, context), status, paid_at: refund.created } };
}

export function disputeState(dispute: JsonObject, context: EventContext): State {
  const status = statusIn(DISPUTE_STATUSES, dispute.status);
  // A dispute does not say when it was lost, so its webhook's time is used. A lookup can be years
  // later, and the time when the dispute began and the money was withdrawn is then the closer one.
  const paid_at = context.fetched && status === 'lost' ? dispute.created : undefined;
  return { fields: { ...returnFields(dispute, context), status, paid_at } };
}

/**
 * What the bank gave back of a dispute that is lost all the same, as when the payment had been refunded
 * in part. Only the balance transactions show that, and only in the currency of the account.
 */
export function reinstatedState(dispute: JsonObject, context: EventContext): State | undefined {
  const { currency } = dispute;
  const transactions = objectsOf(dispute.balance_transactions);
  const reinstatement = transactions.findLast(({ amount }) => positive(amount));
  if (!reinstatement || wordOf(dispute.status) !== 'lost') return undefined;
  if (transactions.some((one) => wordOf(one.currency) !== wordOf(currency))) return undefined;

  // Withdrawals are negative, so this is the disputed amount less what stays withdrawn.
  const amount = positive(sum([dispute, ...transactions].map((one) => decimalOf(one.amount))));
  if (!amount) return undefined;
  const paid_at = context.fetched ? reinstatement.created : context.time;
  return { fields: { status: 'succeeded', amount: context.money(amount), currency, paid_at } };
}
