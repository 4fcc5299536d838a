import {
  compareDecimals,
  type Decimal,
  isPositive,
  largest,
  less,
  minus,
  smaller,
} from '../../../platform/values/decimal.js';
import { type Links, sameCurrency, type Unlinked } from './links.js';
import { beyond, byTime, type Entry, numbered, outflows, total } from './steps.js';

// One payment can settle several invoices, of several orders. It pays its own invoice first, and each of the
// others then gets a portion of what is left. So its money counts once, and reaches each order.

export interface SplitPayments {
  /** By payment: the same, with only the money that it keeps. */
  kept: Map<Unlinked, Unlinked>;
  /** By invoice: another's payment, with only the money that this invoice gets. */
  portions: Map<Unlinked, Unlinked>;
}

export function splitSharedPayments(
  { invoiceOf, furtherInvoicesOf }: Links,
  paymentsOf: ReadonlyMap<Unlinked | undefined, Unlinked[]>,
): SplitPayments {
  const split: SplitPayments = { kept: new Map(), portions: new Map() };
  for (const [payment, further] of furtherInvoicesOf) {
    const lacking = (invoice: Unlinked): Decimal => {
      const others = paymentsOf.get(invoice)?.filter((other) => other !== payment) ?? [];
      // An invoice that is voided after its refund may no longer say what it had received.
      const { receipts, returns } = invoice.money;
      return less(
        largest([total(receipts), total(outflows(returns))]),
        total(others.flatMap(({ money }) => money.receipts)),
      );
    };
    const own = invoiceOf.get(payment) as Unlinked;
    const orderId = payment.state.order_id ?? own.state.order_id;
    let left = less(total(payment.money.receipts), lacking(own));
    let rest = payment;
    for (const invoice of further) {
      const { currency, order_id, shop_record } = invoice.state;
      const amount = smaller(lacking(invoice), left);
      if (!isPositive(amount) || !sameCurrency(payment.state.currency, currency)) continue;
      left = minus(left, amount);
      // An order compares the shop's invoices with its payments by itself.
      if (shop_record && order_id !== null && order_id === orderId) continue;

      const [kept, money] = divide(rest.money, amount, total(outflows(invoice.money.returns)));
      const state = { ...payment.state, order_id: order_id ?? orderId };
      split.portions.set(invoice, { ...payment, state, money });
      split.kept.set(payment, (rest = { ...payment, money: kept }));
    }
  }
  return split;
}

export function portionEntries({ money: { receipts, returns } }: Unlinked): Entry[] {
  const entries = [...numbered('payment', receipts), ...returns];
  return entries.map((entry) => ({ ...entry, key: `portion ${entry.key}` }));
}

type Money = Unlinked['money'];

/**
 * Takes `amount` off a payment's money. What goes back comes from that portion as far as its invoice says so,
 * which is `saidReturned`, and otherwise only once nothing else is left.
 */
function divide(
  money: Money,
  amount: Decimal,
  saidReturned: Decimal,
): [kept: Money, portion: Money] {
  const receipts = beyond(
    money.receipts,
    money.receipts.slice(-1).map((last) => ({ ...last, amount })),
  );
  const kept: Money = { ...money, receipts, returns: [] };
  const portion: Money = { ...money, receipts: beyond(money.receipts, receipts), returns: [] };

  let returned: Decimal = '0';
  let ofPortion: Decimal = '0';
  for (const entry of money.returns.toSorted(byTime)) {
    const before = ofPortion;
    returned = minus(returned, entry.amount);
    ofPortion = smaller(
      amount,
      largest([smaller(returned, saidReturned), less(returned, total(receipts))]),
    );
    const change = minus(before, ofPortion);
    for (const [part, share] of [
      [portion, change],
      [kept, minus(entry.amount, change)],
    ] as const) {
      if (compareDecimals(share, '0') !== 0) part.returns.push({ ...entry, amount: share });
    }
  }
  return [kept, portion];
}
