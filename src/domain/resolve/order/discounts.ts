import {
  type Decimal,
  isPositive,
  less,
  minus,
  smaller,
  sum,
} from '../../../platform/values/decimal.js';
import { byTime, type Entry, total } from '../money/steps.js';
import { entriesOf, type MemberEntry, type SharedMember } from './order-movements.js';
import type { OldPrice } from './own-order.js';
import { grantedStep, settledDiscounts } from './settled-discounts.js';
import { inflows, returns } from './totals.js';

/**
 * Turns discounts into credits, each up to what the order's amount lacks. The order may have been
 * priced before or after the discount, and this is right for both.
 */
export function discountCredits(
  members: readonly SharedMember[],
  amount: Decimal,
  oldPrices: readonly OldPrice[],
): MemberEntry[] {
  const discounted = members
    .flatMap((of) => (of.share.discounts?.[0] ? { ...of.share.discounts[0], of } : []))
    .sort(byTime);
  if (discounted.length === 0) return [];

  const entries = entriesOf(members, 'entries').sort(byTime);
  const [firstMoney] = inflows(entries);
  const settled = settledDiscounts(members, amount, oldPrices);
  // Money that comes later counts against a discount only if it stays, and is not for a later period.
  const staying = ({ of: { share } }: MemberEntry): boolean =>
    !share.renewal && isPositive(total(share.entries ?? []));
  let toCome = total(inflows(entries).filter(staying));
  let held: Decimal = '0';
  let next = 0;
  let undone: Entry[] = [];
  const credits: MemberEntry[] = [];

  for (const discount of discounted) {
    const { of } = discount;
    for (
      let entry = entries[next];
      entry && byTime(entry, discount) <= 0;
      entry = entries[++next]
    ) {
      held = sum([held, entry.amount]);
      if (inflows([entry]).length > 0 && staying(entry)) toCome = minus(toCome, entry.amount);
    }
    held = sum([held, total(undone.filter((entry) => byTime(entry, discount) <= 0))]);
    undone = undone.filter((entry) => byTime(entry, discount) > 0);

    // Only the first period that costs something has a price to meet. After a trial, that is a renewal.
    if (
      of.share.renewal &&
      (credits.length > 0 || (firstMoney && byTime(firstMoney, discount) < 0))
    )
      continue;

    const steps = of.share.discounts ?? [];
    // A refund in the very instant of the payment is not yet part of what the order lacks.
    const returnedAtOnce = returns(of.share.entries ?? []).filter((e) => byTime(e, discount) <= 0);
    const counted = sum([
      minus(held, total(returnedAtOnce)),
      isPositive(total(steps)) ? toCome : '0',
    ]);
    const granted = settled.get(of) ?? smaller(discount.amount, less(amount, counted));
    if (!isPositive(granted)) continue;

    const made = steps.map((step) => ({
      ...step,
      key: `discount ${step.key}`,
      amount: grantedStep(step, granted),
      of,
    }));
    credits.push(...made);
    undone.push(...made.slice(1));
    held = sum([held, granted]);
  }
  return credits;
}
