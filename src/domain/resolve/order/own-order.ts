import {
  compareDecimals,
  type Decimal,
  isPositive,
  largest,
  less,
  minus,
  smaller,
  sum,
} from '../../../platform/values/decimal.js';
import { compareInstants, earlier, type Instant } from '../../../platform/values/instant.js';
import type { State } from '../../kinds/resource.js';
import type { ClearedFlags } from '../../kinds/write.js';
import type { Decisions, RecordedRefund } from '../decisions.js';
import {
  byTime,
  changesOf,
  dateOf,
  type Entry,
  negated,
  numbered,
  standing,
  type Step,
} from '../money/steps.js';
import type { Part } from '../part.js';
import type { RankedFact } from '../sort-key.js';

/** An entry of what a shop says of an order, with the source that said it. */
export type OwnClaim = Entry & { source: string };

/** An order as its own events make it. It has no state if only its members name it. */
export interface OwnOrder {
  id: string;
  state?: State;
  said?: SaidOfMoney;
}

export interface SaidOfMoney {
  /** What it says it has received and refunded, by the amounts that it states. */
  stated: OwnClaim[];
  /** The same, where saying only `paid` or `refunded` stands for its whole `amount`. */
  implied: OwnClaim[];
  /** When it was first said to be paid. */
  paidAt?: Instant;
  /** Whether an event said `paid`. One that says `refunded` may mean only a deposit. */
  inFull: boolean;
  /** The amounts that it had before its present one, oldest first. */
  oldPrices: OldPrice[];
  recordedRefunds?: RecordedRefund[];
  cleared?: ClearedFlags[];
}

export interface OldPrice {
  amount: Decimal;
  /** When an edit replaced it. */
  until: Instant;
}

export const WAS_PAID = ['paid', 'partially_refunded', 'refunded'];

/** Reads what an order's own events say of its money. `paidAt` is the `paid_at` that they state. */
export function saidOfMoney(
  parts: readonly Part[],
  paidAt?: Instant | null,
  decided?: Decisions,
): SaidOfMoney {
  const history = parts.find(({ role }) => !role)?.history ?? [];
  const named = namedRefunds(parts);
  const first = history.find(({ fact }) => WAS_PAID.includes(fact.fields.payment_status ?? ''));
  const date = (entry: RankedFact): Omit<Step, 'amount'> & { source: string } => ({
    ...dateOf(entry, entry === first ? paidAt : undefined),
    source: entry.event.source,
  });
  const claims = (implying: boolean): OwnClaim[] => {
    const totals = runningTotals(history, implying);
    const changes = (name: 'received' | 'refunded'): (Step & { source: string })[] =>
      changesOf(totals.map((one) => ({ ...date(one.entry), amount: one[name] })));
    // A fall in what it received is a correction. A fall in its refunds is a refund that failed.
    const refunds = numbered('refund', datedBy(named, changes('refunded')).map(negated));
    const payments = numbered('payment', standing(changes('received')));
    // One event can be the first to tell of both the payment and an older refund.
    if (payments[0] && named[0]) payments[0].at = earlier(payments[0].at, named[0].at);
    return [
      ...payments,
      ...refunds.map((entry): OwnClaim =>
        isPositive(entry.amount) ? { ...entry, type: 'refund_reversal' } : entry,
      ),
    ];
  };
  return {
    stated: claims(false),
    implied: claims(true),
    paidAt: first && date(first).at,
    inFull: history.some(({ fact }) => fact.fields.payment_status === 'paid'),
    oldPrices: oldPrices(history),
    recordedRefunds: decided?.refunds,
    cleared: decided?.cleared,
  };
}

/** An event with no time cannot say when a price held, so such a price is taken as never having held. */
function oldPrices(history: readonly RankedFact[]): OldPrice[] {
  const prices = history.flatMap((entry) => {
    const { time, fields } = entry.fact;
    return time && fields.amount != null ? { ...dateOf(entry), amount: fields.amount } : [];
  });
  const replaced = prices.flatMap(({ amount }, index) => {
    const next = prices[index + 1];
    const edited = next && compareDecimals(next.amount, amount) !== 0;
    return edited ? { amount, until: next.at } : [];
  });
  return replaced.sort((a, b) => compareInstants(a.until, b.until));
}

/** The refunds that an order lists with their dates, oldest first. */
function namedRefunds(parts: readonly Part[]): Step[] {
  return parts
    .flatMap(({ role, fields: { amount, paid_at }, top }) =>
      role === 'refund' && amount && paid_at ? { ...dateOf(top, paid_at), amount } : [],
    )
    .sort(byTime);
}

/** The running total says how much went back. Its rises take the dates of the `named` refunds, in turn. */
function datedBy<S extends Step>(named: readonly Step[], changes: readonly S[]): S[] {
  const unused = named.map((refund) => ({ ...refund }));
  return changes.flatMap((change) => {
    const steps: S[] = [];
    let rest = change.amount;
    for (const refund of unused) {
      const amount = smaller(refund.amount, rest);
      if (!isPositive(amount)) continue;
      steps.push({ ...change, amount, at: refund.at });
      refund.amount = minus(refund.amount, amount);
      rest = minus(rest, amount);
    }
    return rest === '0' ? steps : [...steps, { ...change, amount: rest }];
  });
}

interface RunningTotals {
  entry: RankedFact;
  received: Decimal;
  refunded: Decimal;
}

function runningTotals(history: readonly RankedFact[], implying: boolean): RunningTotals[] {
  const totals: RunningTotals[] = [];
  // Until an event states the amount, it is the first that a later one states.
  let price = history.find(({ fact }) => fact.fields.amount != null)?.fact.fields.amount ?? '0';
  let received: Decimal = '0';
  let refunded: Decimal = '0';
  let statedRefunds: Decimal = '0';

  for (const entry of history) {
    const {
      amount,
      amount_paid: held,
      amount_refunded,
      payment_status: status,
    } = entry.fact.fields;
    price = amount ?? price;
    if (held == null && amount_refunded == null && status == null) continue;
    statedRefunds = amount_refunded ?? statedRefunds;
    const saysRefunded = status === 'refunded' || status === 'partially_refunded';
    const whole = implying && WAS_PAID.includes(status ?? '') ? price : '0';

    if (saysRefunded && !isPositive(amount_refunded)) {
      // It does not say how much went back, so that is what it received less what it holds.
      received = largest([received, held, isPositive(received) ? '0' : whole]);
      if (status === 'refunded') refunded = received;
      else if (held != null) refunded = less(received, held);
    } else if (held != null) {
      // With no word on refunds, those that it implied before still stand.
      if (status != null || amount_refunded != null) refunded = statedRefunds;
      received = sum([held, refunded]);
    } else if (status === 'unpaid' || status === 'pending') {
      refunded = statedRefunds;
      received = refunded;
    } else {
      refunded = statedRefunds;
      received = largest([received, whole]);
    }
    totals.push({ entry, received, refunded });
  }
  return totals;
}
