import {
  compareDecimals,
  type Decimal,
  isPositive,
  sum,
} from '../../../platform/values/decimal.js';
import type { Instant } from '../../../platform/values/instant.js';
import { byTime } from '../money/steps.js';

/** When an order first held `amount`, or null if it never did. Within an instant, money comes in first. */
export function firstCover(
  steps: readonly { at: Instant; amount: Decimal }[],
  amount: Decimal,
): Instant | null {
  const sorted = steps.toSorted(
    (a, b) => byTime(a, b) || Number(isPositive(b.amount)) - Number(isPositive(a.amount)),
  );
  let held: Decimal = '0';
  for (const step of sorted) {
    held = sum([held, step.amount]);
    if (compareDecimals(held, amount) >= 0) return step.at;
  }
  return null;
}
