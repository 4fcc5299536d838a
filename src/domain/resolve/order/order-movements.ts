import {
  type Decimal,
  isPositive,
  less,
  minus,
  negate,
  smaller,
  sum,
} from '../../../platform/values/decimal.js';
import type { Member, Share } from '../money/share.js';
import { beyond, byTime, type Entry, negated, standing, total } from '../money/steps.js';
import { inflows, returns, undoings } from './totals.js';

// Two sorts of movement depend on the rest of an order's money, so the order makes them: the credit for
// a discount, and what a shop says of itself beyond what its gateways report.

export interface SharedMember {
  member: Member;
  share: Share;
}

/** An entry with the member that it is about. */
export type MemberEntry = Entry & { of: SharedMember };

export function entriesOf(
  members: readonly SharedMember[],
  list: 'entries' | 'claims',
): MemberEntry[] {
  return members.flatMap((of) => (of.share[list] ?? []).map((entry) => ({ ...entry, of })));
}

/**
 * Turns discounts into credits, each up to what the order's amount lacks. The order may have been
 * priced before or after the discount, and this is right for both.
 */
export function discountCredits(members: readonly SharedMember[], amount: Decimal): MemberEntry[] {
  const discounted = members
    .flatMap((of) => (of.share.discounts?.[0] ? { ...of.share.discounts[0], of } : []))
    .sort(byTime);
  if (discounted.length === 0) return [];

  const entries = entriesOf(members, 'entries').sort(byTime);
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

    const steps = of.share.discounts ?? [];
    // A refund in the very instant of the payment is not yet part of what the order lacks.
    const returnedAtOnce = returns(of.share.entries ?? []).filter((e) => byTime(e, discount) <= 0);
    const counted = sum([
      minus(held, total(returnedAtOnce)),
      isPositive(total(steps)) ? toCome : '0',
    ]);
    const granted = smaller(discount.amount, less(amount, counted));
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
 * What a shop's `claims` tell of beyond the `known` movements. `asCredit` is for an order whose money a
 * gateway holds in another currency: the excess is then that same money, and must not count again.
 */
export function excessOf<Claim extends Entry>(
  claims: readonly Claim[],
  known: readonly Entry[],
  asCredit: boolean,
): Claim[] {
  if (claims.length === 0) return [];
  const outflows = <E extends Entry>(entries: readonly E[]): E[] =>
    standing(entries.toSorted(byTime).map(negated));
  // A shop that counted a credit as received also counts it as refunded.
  const returned = [...outflows(returns(known)), ...outflows(undoings(known))];
  const excess = [
    ...beyond(inflows(claims), inflows(known)),
    ...(returns(known).length === 0
      ? returns(claims)
      : beyond(outflows(returns(claims)), returned).map(negated)),
  ];
  if (!asCredit) return excess;
  return excess.map((claim) => ({ ...claim, type: 'credit', key: `${claim.type} ${claim.key}` }));
}
