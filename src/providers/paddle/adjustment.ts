import type { Role } from '../../domain/kinds/payment.js';
import { readInstant } from '../../platform/values/instant.js';
import { type Json, type JsonObject, objectOf, textOf } from '../../platform/values/json.js';
import { fromMinorUnits } from '../minor-units.js';
import type { Report, Statement } from '../provider.js';
import { statusIn, wordOf } from '../status-words.js';

type When = Pick<Statement, 'time' | 'fetched' | 'news'>;

/**
 * A warning takes the money as a chargeback does, since Paddle pays the buyer back to prevent one.
 *
 * `credit` and `credit_reverse` are left out because they move no money. A credit lowers what is due
 * on a transaction, now or later, and that transaction's own totals then show it.
 */
const ROLE_OF_ACTION: ReadonlyMap<string, Role> = new Map([
  ['refund', 'refund'],
  ['chargeback', 'dispute'],
  ['chargeback_warning', 'dispute'],
  ['chargeback_reverse', 'reversal'],
  ['chargeback_warning_reverse', 'reversal'],
]);

const STATUSES = {
  pending_approval: 'pending',
  approved: 'succeeded',
  rejected: 'failed',
  reversed: 'canceled',
};

const DISPUTE_STATUSES = {
  pending_approval: 'open',
  approved: 'lost',
  rejected: 'won',
  reversed: 'overturned',
};

export function readAdjustment(adjustment: JsonObject, digits: number, when: When): Report {
  const subject = { kind: 'invoice', id: adjustment.transaction_id } as const;
  const action = wordOf(adjustment.action);
  const role = ROLE_OF_ACTION.get(action);
  if (!role) {
    const details = `this ${action} adjustment is no refund or chargeback`;
    return { subject, ignored: 'unknown_type', details };
  }
  const fields = {
    status: statusIn(role === 'dispute' ? DISPUTE_STATUSES : STATUSES, adjustment.status),
    amount: fromMinorUnits(objectOf(adjustment.totals).total, digits),
    currency: adjustment.currency_code,
    // Paddle creates a chargeback or its reversal when the money moves.
    paid_at: role === 'refund' ? approvalTime(adjustment, when) : adjustment.created_at,
  };
  return { subject, statements: [{ ...when, part: { role, id: adjustment.id }, fields }] };
}

/**
 * A refund is paid out when it is approved, which can be days after it was asked for. That is its last
 * change, so a lookup dates it by `updated_at`, unless it has never been updated.
 */
function approvalTime(refund: JsonObject, { time, fetched }: When): Json | undefined {
  if (wordOf(refund.status) !== 'approved') return undefined;
  return fetched ? (readInstant(textOf(refund.updated_at) ?? '') ?? refund.created_at) : time;
}
