import { type Decimal, product, sum } from '../../platform/values/decimal.js';
import { type Json, type JsonObject, objectOf, objectsOf } from '../../platform/values/json.js';
import { decimalOf, fromMinorUnits, positive } from '../minor-units.js';
import type { StatedFields } from '../provider.js';
import { statusIn, wordOf } from '../status-words.js';

const STATUSES = {
  ready: 'draft',
  billed: 'open',
  completed: 'paid',
  canceled: 'void',
};

export function transactionFields(
  transaction: JsonObject,
  digits: number,
  fetched: boolean,
): StatedFields {
  const status = statusIn(STATUSES, transaction.status);
  const paid = status === 'paid';
  const details = objectOf(transaction.details);
  const totals = objectOf(details.totals);
  // The totals of a downgrade can be negative. It costs nothing, and the rest goes to the balance.
  const due = positive(totals.credit_to_balance) ? '0' : totals.grand_total;
  const captured = objectsOf(transaction.payments).filter((p) => wordOf(p.status) === 'captured');
  const received = sum(captured.map((payment) => decimalOf(payment.amount)));
  const custom = transaction.custom_data;
  return {
    status,
    amount: fromMinorUnits(due, digits),
    amount_paid: fromMinorUnits(paid ? (due ?? received) : received, digits),
    // Payments are listed newest first.
    paid_at: paid ? (captured[0]?.captured_at ?? settledAt(transaction, fetched)) : null,
    subscription_id: transaction.subscription_id,
    order_id: custom === undefined ? undefined : (objectOf(custom).order_id ?? null),
    credit: paid ? fromMinorUnits(positive(totals.credit), digits) : undefined,
    discount: paid ? fromMinorUnits(discountWithTax(details), digits) : undefined,
    renewal: isRenewal(transaction),
  };
}

/**
 * When a transaction that needed no payment was paid. That is when it was billed, except for an issued
 * invoice, which stays open until a credit settles it. Its webhook dates that, or else its last change.
 */
function settledAt(transaction: JsonObject, fetched: boolean): Json | undefined {
  if (wordOf(transaction.collection_mode) !== 'manual') return transaction.billed_at;
  return fetched ? transaction.updated_at : undefined;
}

/**
 * How much less the buyer paid. Paddle states a discount without its tax even where prices include tax,
 * so an order at the list price lacks more than that. The result is rounded up, which does no harm, as an
 * order is never credited more than it lacks.
 */
function discountWithTax(details: JsonObject): Decimal | undefined {
  const discount = positive(objectOf(details.totals).discount);
  if (!discount) return undefined;
  const taxes = objectsOf(details.tax_rates_used).map(({ totals, tax_rate }) =>
    product(positive(objectOf(totals).discount) ?? '0', positive(tax_rate) ?? '0'),
  );
  return sum([discount, String(Math.ceil(Number(sum(taxes))))]);
}

/** A subscription's first transaction comes from a checkout or the API, and it makes all later ones. */
function isRenewal({ origin, subscription_id }: JsonObject): boolean | undefined {
  if (wordOf(origin).startsWith('subscription_')) return true;
  return origin != null && subscription_id != null ? false : undefined;
}
