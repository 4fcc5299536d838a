import {
  compareDecimals,
  type Decimal,
  isPositive,
  sum,
} from '../../../platform/values/decimal.js';
import { compareInstants, type Instant } from '../../../platform/values/instant.js';
import { byTime, type Entry } from '../money/steps.js';
import type { OldPrice } from './own-order.js';

/** The price that held at a time, unless that is the order's present one. */
export function oldPriceAt(prices: readonly OldPrice[], at: Instant): Decimal | undefined {
  return prices.find(({ until }) => compareInstants(at, until) < 0)?.amount;
}

type CoverStep = Pick<Entry, 'type' | 'at' | 'amount' | 'followsReturn'>;
type Steps = readonly CoverStep[];

/** Within an instant, new money comes first, then what goes back, and last what is reversed. */
function turnOf({ type, amount, followsReturn }: CoverStep): number {
  if (!isPositive(amount)) return 1;
  return type.endsWith('_reversal') || followsReturn ? 2 : 0;
}

/**
 * When an order first came to hold `amount`, or null if it never did.
 * Money that had gone back before the price was set, at `since`, did not cover it.
 */
export function firstCover(steps: Steps, amount: Decimal, since?: Instant): Instant | null {
  const sorted = steps.toSorted((a, b) => byTime(a, b) || turnOf(a) - turnOf(b));
  let held: Decimal = '0';
  let coveredAt: Instant | null = null;
  for (const step of sorted) {
    if (coveredAt !== null && (!since || compareInstants(step.at, since) >= 0)) break;
    held = sum([held, step.amount]);
    coveredAt = compareDecimals(held, amount) >= 0 ? (coveredAt ?? step.at) : null;
  }
  return coveredAt;
}

/** When an order first held one of its old prices while that was its price. */
export function firstOldCover(steps: Steps, prices: readonly OldPrice[]): Instant | undefined {
  for (const [index, { amount, until }] of prices.entries()) {
    const then = steps.filter(({ at }) => compareInstants(at, until) < 0);
    const coveredAt = isPositive(amount) && firstCover(then, amount, prices[index - 1]?.until);
    if (coveredAt) return coveredAt;
  }
  return undefined;
}
