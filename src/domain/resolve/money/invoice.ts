import { compareDecimals, type Decimal, isPositive } from '../../../platform/values/decimal.js';
import type { Instant } from '../../../platform/values/instant.js';
import type { Fields } from '../../kinds/fact.js';
import { isReturn } from '../../kinds/payment.js';
import type { Part } from '../part.js';
import type { RankedFact } from '../sort-key.js';
import { chargebacksOf } from './chargebacks.js';
import { type AddedUp, hasDispute, refundedBy } from './own-money.js';
import { refundsOf } from './refunds.js';
import { changesOf, type Dated, dateOf, spansOf, standing, type Step } from './steps.js';

/** Works out an invoice's money from its parts. `merged` has the first value of each field among them. */
export function addUpInvoice(parts: readonly Part[], merged: Fields): AddedUp {
  const { status, credit, discount, renewal } = merged;
  const received = merged.amount_paid ?? (status === 'paid' ? merged.amount : undefined) ?? '0';
  const payers = parts.filter(({ role }) => !isReturn(role));
  const { history = [], top } =
    payers.find(({ fields }) => fields.status != null) ?? payers[0] ?? {};

  const firstPaid = history.find(({ fact }) => fact.fields.status === 'paid') ?? top;
  const paid = status === 'paid' && firstPaid ? dateOf(firstPaid, merged.paid_at) : undefined;

  const totals = top ? receivedSoFar(history.length > 0 ? history : [top], paid, received) : [];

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
      collectedSince: merged.collected_since,
      fixedOrderId: merged.session_order_id,
    },
  };
}

/**
 * The running total of what an invoice received, which ends at `received`. Its rises date the payments, as
 * an invoice can be paid in parts, or again after an edit.
 */
function receivedSoFar(
  history: readonly RankedFact[],
  paid: Dated | undefined,
  received: Decimal,
): Step[] {
  const spans = spansOf(history, (status) => status === 'paid');
  const lastSpan = paid && spans.at(-1);
  const paidFrom = lastSpan ? history.indexOf(lastSpan.start) : history.length;
  const stepOf = (
    entry: RankedFact,
    amount: Decimal | null | undefined,
    at?: Instant | null,
  ): Step[] => (amount != null ? [{ ...dateOf(entry, at), amount }] : []);

  const before = history.slice(0, paidFrom).flatMap((entry) => {
    const { status, amount, amount_paid, paid_at } = entry.fact.fields;
    return status === 'paid'
      ? stepOf(entry, amount_paid ?? amount, paid_at)
      : stepOf(entry, amount_paid);
  });
  const end = { ...dateOf(history.at(-1) as RankedFact), amount: received };
  if (!paid) return [...before, end];
  if (!lastSpan) return [...before, { ...paid, amount: received }, end];

  const { first, firstPaidAt, more } = paymentsWhilePaid(history, paidFrom);
  // The invoice's `paid_at` is the latest that is stated, so it dates only a single payment.
  const several = spans.length > 1 || compareDecimals(first ?? received, received) < 0;
  // A `paid_at` from before the invoice was opened again belongs to the money that it has kept since, if any.
  const repeated =
    isPositive(before.at(-1)?.amount) &&
    history
      .slice(0, paidFrom)
      .some(({ fact }) => fact.fields.status === 'paid' && fact.fields.paid_at === firstPaidAt);
  const when = several ? dateOf(lastSpan.start, repeated ? undefined : firstPaidAt) : paid;
  return [...before, { ...when, amount: first ?? received }, ...more, end];
}

/** What an invoice had received when it became paid, at `history[from]`, and its totals from the first change on. */
function paymentsWhilePaid(
  history: readonly RankedFact[],
  from: number,
): { first?: Decimal; firstPaidAt?: Instant; more: Step[] } {
  const statedFrom = history.findIndex(({ fact }) => fact.fields.amount_paid != null);
  let first: Decimal | undefined;
  let firstPaidAt: Instant | undefined;
  let lastPaidAt: Instant | undefined;
  const more: Step[] = [];
  for (const [index, entry] of history.entries().drop(from)) {
    const { amount, amount_paid, paid_at } = entry.fact.fields;
    // The price stands for what was paid only until an event has stated that.
    const sum = statedFrom !== -1 && index >= statedFrom ? amount_paid : amount;
    first ??= sum ?? undefined;
    if (sum != null && (more.length > 0 || compareDecimals(sum, first) !== 0)) {
      // A `paid_at` that is only repeated belongs to an earlier payment.
      more.push({ ...dateOf(entry, paid_at === lastPaidAt ? undefined : paid_at), amount: sum });
    }
    lastPaidAt = paid_at ?? lastPaidAt;
    if (more.length === 0) firstPaidAt = lastPaidAt;
  }
  return { first, firstPaidAt, more };
}
