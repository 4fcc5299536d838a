import { currencyDigits } from '../../platform/values/currency.js';
import {
  compareDecimals,
  type Decimal,
  isPositive,
  less,
  proportion,
  sum,
} from '../../platform/values/decimal.js';
import {
  type Json,
  type JsonObject,
  objectOf,
  objectsOf,
  textOf,
} from '../../platform/values/json.js';
import { decimalOf } from '../minor-units.js';
import { wordOf } from '../status-words.js';

/** One transaction that sends money back. Its amount is in the shop's currency. */
export interface Refund {
  id: Json | undefined;
  amount: Decimal;
  time: Json | undefined;
}

export interface Refunds {
  succeeded: Refund[];
  pending: Refund[];
}

/** Removing an item makes a Shopify refund too, so only a refund's transactions say that money moved. */
export function refundsOf(order: JsonObject): Refunds {
  const refunds: Refunds = { succeeded: [], pending: [] };
  const transactions = objectsOf(order.refunds).flatMap((refund) =>
    objectsOf(refund.transactions)
      .filter(({ kind }) => wordOf(kind) === 'refund')
      .map((transaction) => ({ transaction, refund })),
  );
  let converted: Decimal = '0';
  for (const { transaction, refund } of transactions) {
    const status = wordOf(transaction.status);
    let amount = decimalOf(transaction.amount);
    if (!amount || !isPositive(amount) || (status !== 'success' && status !== 'pending')) continue;
    if (wordOf(transaction.currency ?? order.currency) !== wordOf(order.currency)) {
      // Converting the running total keeps the rounding of several refunds from adding up.
      const before = inShopCurrency(order, converted);
      converted = sum([converted, amount]);
      amount = less(inShopCurrency(order, converted), before);
    }
    refunds[status === 'success' ? 'succeeded' : 'pending'].push({
      id: transaction.id ?? refund.id,
      amount,
      time: timeOf(transaction) ?? timeOf(refund),
    });
  }
  return refunds;
}

function timeOf({ processed_at, created_at }: JsonObject): Json | undefined {
  return processed_at ?? created_at;
}

/** Transactions are in the buyer's currency. This converts a total of refunds at the order's own rate. */
function inShopCurrency(order: JsonObject, refunded: Decimal): Decimal {
  if (!isPositive(refunded)) return '0';
  const buyers = (set: Json | undefined): Decimal | undefined =>
    decimalOf(objectOf(objectOf(set).presentment_money).amount);
  const total = decimalOf(order.total_price) ?? '0';
  const buyersTotal = buyers(order.total_price_set) ?? '0';

  // If the refunds are just what the order's price has lost, Shopify has converted them itself.
  const buyersRest = buyers(order.current_total_price_set) ?? buyersTotal;
  if (!isPositive(buyersTotal) || compareDecimals(sum([buyersRest, refunded]), buyersTotal) === 0) {
    return less(total, decimalOf(order.current_total_price) ?? total);
  }
  const digits = currencyDigits(textOf(order.currency)?.trim().toUpperCase() ?? '') ?? 2;
  return proportion(total, refunded, buyersTotal, digits);
}
