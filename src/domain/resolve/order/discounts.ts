import {
  compareDecimals,
  type Decimal,
  isPositive,
  less,
  minus,
  negate,
  smaller,
  sum,
} from '../../../platform/values/decimal.js';
import { byTime, type Entry, total } from '../money/steps.js';
import { oldPriceAt } from './cover.js';
import { entriesOf, type MemberEntry, type SharedMember } from './order-movements.js';
import type { OldPrice } from './own-order.js';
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
    const needed = settled.get(of);
    const lacking = smaller(discount.amount, less(amount, counted));
    const granted = needed === undefined ? lacking : needed ? discount.amount : '0';
    if (!isPositive(granted)) continue;

    const made = steps.map((step) => ({
      ...step,
      key: `discount ${step.key}`,
      amount: isPositive(step.amount) ? granted : negate(granted),
      of,
    }));
    credits.push(...made);
    undone.push(...made.slice(1));
    held = sum([held, granted]);
  }
  return credits;
}

/**
 * Once an order's money has met its price exactly, with its discounts or without them, it is known how the
 * order was priced. Later payments and edits then leave those credits as they are, so that a closed month
 * stays closed. This gives, for each such member, whether the price needed its discount.
 */
function settledDiscounts(
  members: readonly SharedMember[],
  amount: Decimal,
  oldPrices: readonly OldPrice[],
): Map<SharedMember, boolean> {
  const purchases = members.filter(({ share }) => !share.renewal);
  const discounts = new Set(entriesOf(purchases, 'discounts'));
  const edits = oldPrices.map(({ until }) => ({ at: until, of: undefined }));
  const moments = [...entriesOf(purchases, 'entries'), ...discounts, ...edits].sort(byTime);

  const settled = new Map<SharedMember, boolean>();
  let held: Decimal = '0';
  let open: MemberEntry[] = [];
  let openSum: Decimal = '0';
  // A price may need only the earliest of the open discounts. These are their counts, by their sum.
  let earliest = new Map<Decimal, number>([['0', 0]]);
  let last: { steps: MemberEntry[]; price: Decimal } | undefined;
  const settle = (steps: readonly MemberEntry[], needed: boolean): void =>
    steps.forEach(({ of }) => settled.set(of, needed));

  for (const [index, moment] of moments.entries()) {
    if (moment.of) {
      const counts = !discounts.has(moment) || settled.get(moment.of);
      if (counts) held = sum([held, moment.amount]);
      if (counts === undefined) {
        open.push(moment);
        openSum = sum([openSum, moment.amount]);
        if (moment.followsReturn) earliest = new Map([['0', 0]]);
        earliest.set(openSum, open.length);
      }
      last = undefined;
    }
    const next = moments[index + 1];
    if (next && byTime(moment, next) === 0) continue;

    const price = oldPriceAt(oldPrices, moment.at) ?? amount;
    // Some shops take the discount off their price only when they hear of the payment.
    if (last && compareDecimals(sum([price, total(last.steps)]), last.price) === 0) {
      settle(last.steps, false);
      held = minus(held, total(last.steps));
    }
    last = undefined;
    const count = earliest.get(minus(price, held));
    if (count === undefined) continue;
    settle(open.slice(count), false);
    last = { steps: open.slice(0, count), price };
    settle(last.steps, true);
    [held, open, openSum, earliest] = [price, [], '0', new Map([['0', 0]])];
  }
  return settled;
}
