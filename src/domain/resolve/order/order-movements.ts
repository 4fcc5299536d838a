import type { Member, Share } from '../money/share.js';
import { beyond, type Entry, negated, outflows } from '../money/steps.js';
import { inflows, returns, undoings } from './totals.js';

// Two sorts of movement depend on the rest of an order's money, so the order makes them: the credit for
// a discount (see discounts.ts), and what a shop says of itself beyond what its gateways report.

export interface SharedMember {
  member: Member;
  share: Share;
}

/** An entry with the member that it is about. */
export type MemberEntry = Entry & { of: SharedMember };

export function entriesOf(
  members: readonly SharedMember[],
  list: 'entries' | 'claims' | 'discounts',
): MemberEntry[] {
  return members.flatMap((of) => (of.share[list] ?? []).map((entry) => ({ ...entry, of })));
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
