import { compareDecimals, isPositive, negate } from '../../../platform/values/decimal.js';
import { compareInstants, type Instant } from '../../../platform/values/instant.js';
import type { StoredMovement } from '../../kinds/movement.js';
import { sameCurrency } from '../money/links.js';
import { type Member, movementOf } from '../money/share.js';
import { total } from '../money/steps.js';
import { oldPriceAt } from './cover.js';
import { mayHaveDoubtfulMoney } from './doubtful-money.js';
import { FIRST_CURRENCY, LARGEST_PRICE, LATEST_EVENT, leaderAfter } from './leaders.js';
import type { SharedMember } from './order-movements.js';
import type { OwnOrder } from './own-order.js';
import { addReported, ownClaims, type Summary, withShares } from './summary.js';
import { addTo, inflows, movementTotalsOf, returns, type Totals } from './totals.js';

/** What a change of some members does to an order. */
export interface SummaryUpdate {
  summary: Summary;
  /** The movements of those members in the order's mode and currency, before and after. */
  before: StoredMovement[];
  after: StoredMovement[];
  /** If so, `coveredAt` must be found again with `firstCover`, from the order's earliest movements. */
  coverUnknown: boolean;
}

/**
 * Applies the difference that some members make to a summary, without reading the others. The result is
 * what `summarize` would give. Where that cannot be told from the summary, this gives nothing.
 * The order's own amounts, currency and mode must be those that the summary was made with.
 */
export function updateSummary(
  own: OwnOrder,
  old: Summary,
  membersBefore: readonly Member[],
  membersAfter: readonly Member[],
): SummaryUpdate | undefined {
  const { mode, currency } = old;
  if (own.said?.recordedRefunds?.length) return undefined;
  if (mode === 'test' && membersAfter.some((member) => member.mode === 'live')) return undefined;
  const [before, after] = [membersBefore, membersAfter].map((members) =>
    withShares(members.filter((member) => member.mode === mode)),
  ) as [SharedMember[], SharedMember[]];
  if ([...before, ...after].some(({ share }) => share.billing)) return undefined;

  const local = (members: SharedMember[]): SharedMember[] =>
    members.filter(({ member }) => sameCurrency(member.currency, currency));
  const firstCurrency = leaderAfter(FIRST_CURRENCY, old.firstCurrency, before, after);
  const largestPrice = leaderAfter(LARGEST_PRICE, old.largestPrice, local(before), local(after));
  const latestEvent = leaderAfter(LATEST_EVENT, old.latestEvent, before, after);
  if (firstCurrency === 'unknown' || largestPrice === 'unknown' || latestEvent === 'unknown') {
    return undefined;
  }
  if ((own.state?.currency ?? firstCurrency?.value ?? null) !== currency) return undefined;

  const totals = { ...old.totals };
  for (const member of before) addReported(totals, member, currency, -1);
  for (const member of after) addReported(totals, member, currency, 1);
  if ([old.totals, totals].some(mayHaveDoubtfulMoney)) return undefined;
  const counting = claimsThatCount(own, old, totals);
  if (
    !isPositive(totals.members) ||
    !counting ||
    counting !== claimsThatCount(own, old, old.totals)
  ) {
    return undefined;
  }

  const move = (members: SharedMember[], sign: 1 | -1): StoredMovement[] =>
    local(members).flatMap(({ member, share }) => {
      const { entries = [] } = share;
      const claims = counting === 'all' ? (share.claims ?? []) : [];
      addTo(totals, movementTotalsOf([...entries, ...claims], share), sign);
      return [
        ...entries.map((entry) => movementOf(entry, member)),
        ...claims.map((entry) => movementOf(entry, member, own.id)),
      ];
    });
  const movements = { before: move(before, -1), after: move(after, 1) };

  const amount = own.state?.amount;
  const coverable = isPositive(amount) && compareDecimals(totals.received, amount) >= 0;
  const { coveredAt } = old;
  const { gone, added } = differenceOf(movements);
  const coverUnknown = (coverable || coveredAt !== null) && !coverHolds(coveredAt, gone, added);
  // The cover of an edited order depends on what it held under each price.
  const oldPrices = own.said?.oldPrices ?? [];
  const beforeEdit = [...gone, ...added].some((one) => oldPriceAt(oldPrices, one.occurred_at));
  if (beforeEdit || (coverUnknown && oldPrices.length > 0)) return undefined;

  const size = old.size + membersAfter.length - membersBefore.length;
  const summary = { ...old, size, totals, firstCurrency, largestPrice, latestEvent };
  return { summary, ...movements, coverUnknown };
}

/**
 * There are two common cases in which the order's own movements follow from sums. The gateways account for
 * all that the shop says, so `none` of its claims count. Or there is no gateway, and `all` claims of the
 * shop's invoices count.
 */
function claimsThatCount(
  own: OwnOrder,
  { mode }: Summary,
  totals: Totals,
): 'none' | 'all' | undefined {
  if (own.state?.amount != null && isPositive(totals.discounted)) return undefined;
  const claims = ownClaims(own, mode, totals);
  const [received, returned] = [total(inflows(claims)), negate(total(returns(claims)))];
  // With nothing to compare them with, a refund and its reversal would both be movements.
  if (returns(claims).length > 0 && !isPositive(returned)) return undefined;
  const within = (limits: [string, string], ...amounts: [string, string][]): boolean =>
    amounts.every((pair) => pair.every((one, i) => compareDecimals(one, limits[i]) <= 0));

  const gateway: [string, string] = [totals.gatewayReceived, totals.gatewayReturned];
  const claimed: [string, string] = [totals.claimedReceived, totals.claimedReturned];
  if (isPositive(totals.claimedReversals) && !isPositive(totals.gatewayReturned)) {
    if (isPositive(totals.gatewayReceived)) return undefined;
  } else if (within(gateway, claimed, [received, returned])) {
    return 'none';
  }
  const noGateway = ![...gateway, totals.foreignPayers].some(isPositive);
  return noGateway && within(claimed, [received, returned]) ? 'all' : undefined;
}

function differenceOf({
  before,
  after,
}: Pick<SummaryUpdate, 'before' | 'after'>): Record<'gone' | 'added', StoredMovement[]> {
  const textOf = ({ id, occurred_at, amount }: StoredMovement): string =>
    `${id} ${occurred_at} ${amount}`;
  const [had, has] = [new Set(before.map(textOf)), new Set(after.map(textOf))];
  const gone = before.filter((movement) => !has.has(textOf(movement)));
  const added = after.filter((movement) => !had.has(textOf(movement)));
  return { gone, added };
}

/** Whether the movements that came and went leave the time of the cover as it is. */
function coverHolds(
  coveredAt: Instant | null,
  gone: readonly StoredMovement[],
  added: readonly StoredMovement[],
): boolean {
  if (coveredAt === null)
    return gone.length === 0 && !added.some(({ amount }) => isPositive(amount));
  return (
    gone.every(({ occurred_at }) => compareInstants(occurred_at, coveredAt) > 0) &&
    added.every(({ occurred_at, amount }) => {
      const order = compareInstants(occurred_at, coveredAt);
      return order > 0 || (order === 0 && isPositive(amount));
    })
  );
}
