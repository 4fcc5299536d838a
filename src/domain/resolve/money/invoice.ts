import { isPositive } from '../../../platform/values/decimal.js';
import type { Fields } from '../../kinds/fact.js';
import { isReturn } from '../../kinds/payment.js';
import type { Part } from '../part.js';
import { chargebacksOf } from './chargebacks.js';
import { type AddedUp, hasDispute, refundedBy } from './own-money.js';
import { refundsOf } from './refunds.js';
import { changesOf, dateOf, standing, type Step } from './steps.js';

/** Works out an invoice's money from its parts. `merged` has the first value of each field among them. */
export function addUpInvoice(parts: readonly Part[], merged: Fields): AddedUp {
  const { status, credit, discount, renewal } = merged;
  const received = merged.amount_paid ?? (status === 'paid' ? merged.amount : undefined) ?? '0';
  const payers = parts.filter(({ role }) => !isReturn(role));
  const { history = [], top } =
    payers.find(({ fields }) => fields.status != null) ?? payers[0] ?? {};

  const firstPaid = history.find(({ fact }) => fact.fields.status === 'paid') ?? top;
  const paid = status === 'paid' && firstPaid ? dateOf(firstPaid, merged.paid_at) : undefined;

  // Part payments are dated by the rises of `amount_paid` while the invoice was still open.
  const totals: Step[] = history
    .filter(({ fact: { fields } }) => fields.status !== 'paid' && isPositive(fields.amount_paid))
    .map((entry) => ({ ...dateOf(entry), amount: entry.fact.fields.amount_paid ?? '0' }));
  const last = paid ?? (top && dateOf(history.at(-1) ?? top));
  if (last) totals.push({ ...last, amount: received });

  const refunds = refundsOf(parts, payers, received);
  const returns = [...refunds.entries, ...chargebacksOf(parts, received, refunds.entries)];
  const oncePaid = firstPaid?.fact.fields.status === 'paid' && merged.paid_at === undefined;
  return {
    fields: {
      paid_at: paid?.at ?? (oncePaid ? dateOf(firstPaid).at : merged.paid_at),
      amount_refunded: refunds.known ? refundedBy(returns) : undefined,
    },
    money: {
      paid,
      receipts: standing(changesOf(totals)),
      returns,
      everCaptured: false,
      inDispute: hasDispute(parts, 'open'),
      credit,
      discount,
      renewal,
      sessionOrderId: merged.session_order_id,
    },
  };
}
