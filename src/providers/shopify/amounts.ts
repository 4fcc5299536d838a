import {
  compareDecimals,
  type Decimal,
  isPositive,
  largest,
  less,
  minus,
  negate,
  smaller,
  sum,
} from '../../platform/values/decimal.js';
import type { JsonObject } from '../../platform/values/json.js';
import { decimalOf } from '../minor-units.js';
import type { StatedFields } from '../provider.js';
import { wordOf } from '../status-words.js';
import type { Refunds } from './refunds.js';

// An order's body does not say what it has received. `total_price` rises with each item that is added and
// never falls, `current_total_price` also falls with each that is removed or refunded, and
// `total_outstanding` is what the buyer still owes, or below zero what the shop owes back.

interface Prices {
  /** Absent if the body no longer tells it. */
  price: Decimal | undefined;
  outstanding: Decimal | undefined;
  /** What the shop has received, if it owes some of that back. */
  overpaid: Decimal | undefined;
  /** The part of the price that never came. */
  unpaid: Decimal | undefined;
}

/** An order's `amount`, `amount_paid` and `amount_refunded`. What the body does not tell is left out. */
export function amountsOf(order: JsonObject, { succeeded, pending }: Refunds): StatedFields {
  const status = wordOf(order.financial_status);
  const total = decimalOf(order.total_price);
  if (total === undefined || !status) return { amount: order.total_price };
  const current = decimalOf(order.current_total_price) ?? total;

  let refunded = sum(succeeded.map(({ amount }) => amount));
  let returning = sum([refunded, ...pending.map(({ amount }) => amount)]);
  if (status === 'refunded') {
    // With no transactions, the status says that all that the order had received went back.
    if (!isPositive(returning)) return { amount_paid: 0 };
    refunded = returning;
  } else if (status === 'partially_refunded' && !isPositive(returning)) {
    refunded = returning = less(total, current);
  }

  // Canceling an order removes all its items, but that does not change what it cost.
  const emptied = order.cancelled_at != null && !isPositive(current);
  const price = emptied ? undefined : smaller(total, sum([current, returning]));
  const outstanding = decimalOf(order.total_outstanding);
  const owed = negate(outstanding ?? '0');
  const overpaid = isPositive(owed) ? smaller(total, sum([current, refunded, owed])) : undefined;

  // A refund of money alone can leave as much outstanding, and only the rest was never paid.
  const unpaid = outstanding && price && less(sum([price, outstanding]), sum([current, returning]));
  const received =
    status === 'refunded' ? refunded : receivedBy(status, { price, outstanding, overpaid, unpaid });
  return {
    amount: price,
    amount_paid: received && less(received, refunded),
    amount_refunded: refunded,
  };
}

/** All that an order has received, before refunds, if the body tells it. */
function receivedBy(
  status: string,
  { price, outstanding, overpaid, unpaid }: Prices,
): Decimal | undefined {
  if (status === 'partially_refunded' && price && unpaid && isPositive(unpaid))
    return less(price, unpaid);
  if (status === 'paid' || status === 'partially_refunded') {
    return overpaid ? largest([price, overpaid]) : price;
  }
  // Nothing may be outstanding while the rest is only authorized, so zero does not say that all has come.
  const inPart =
    price && outstanding && isPositive(outstanding) && compareDecimals(outstanding, price) <= 0
      ? minus(price, outstanding)
      : undefined;
  if (status === 'partially_paid') return inPart ?? overpaid;
  return (status === 'pending' ? inPart : undefined) ?? '0';
}
