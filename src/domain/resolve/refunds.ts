import {
  compareDecimals,
  type Decimal,
  largest,
  less,
  sum,
} from '../../platform/values/decimal.js';
import { compareInstants } from '../../platform/values/instant.js';
import type { Part } from './part.js';

/**
 * What has gone back to the buyer: the larger of the newest running total of `payers` and the sum
 * of the refunds that succeeded. `undefined` if nothing tells.
 */
export function refundedOf(parts: readonly Part[], payers: readonly Part[]): Decimal | undefined {
  const refunds = parts.filter(({ role }) => role === 'refund');
  const totals = payers
    .filter(({ fields }) => fields.amount_refunded != null)
    .map((payer) => less(payer.fields.amount_refunded ?? '0', failedSince(payer, refunds)));
  const amounts = refunds
    .filter(({ fields }) => fields.status === 'succeeded')
    .map(({ fields }) => fields.amount);
  if (totals.length + amounts.length === 0) return undefined;

  // After a partial capture, Stripe may list the uncaptured rest as a refund. No money went back.
  const released = largest(parts.map(({ fields }) => fields.amount_released));
  const isListed = amounts.some((amount) => compareDecimals(amount, released) === 0);
  return largest([...totals, less(sum(amounts), isListed ? released : '0')]);
}

/** The refunds that a running total counted, and that failed after it was stated. */
function failedSince({ top }: Part, refunds: readonly Part[]): Decimal {
  const failed = refunds.filter(
    ({ fields: { status, paid_at }, top: { fact } }) =>
      (status === 'failed' || status === 'canceled') &&
      paid_at != null &&
      compareInstants(paid_at, top.fact.time) <= 0 &&
      compareInstants(top.fact.time, fact.time) < 0,
  );
  return sum(failed.map(({ fields }) => fields.amount));
}
