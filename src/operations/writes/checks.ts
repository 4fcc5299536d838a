import { currencyDigits } from '../../platform/values/currency.js';
import type { Decimal } from '../../platform/values/decimal.js';
import type { Instant } from '../../platform/values/instant.js';
import { Refusal } from '../../platform/values/refusal.js';
import { MAX_HOURS_AHEAD } from '../../providers/read-event.js';

// The checks of a write's members that need more than the body.

/** No payment can meet a price such as 0.30000000000000004, which floating-point arithmetic gives. */
export function checkDecimals(amount: Decimal | null | undefined, currency: string | null): void {
  const allowed = currencyDigits(currency ?? '') ?? Infinity;
  if ((amount?.split('.')[1]?.length ?? 0) <= allowed) return;
  throw new Refusal('schema_error', `amount must have at most ${allowed} decimals in ${currency}`);
}

export function checkPast(name: string, time: Instant | undefined, now: number): void {
  if (time === undefined || Date.parse(time) - now <= MAX_HOURS_AHEAD * 3_600_000) return;
  throw new Refusal('schema_error', `${name} must be at most ${MAX_HOURS_AHEAD} hours ahead`);
}
