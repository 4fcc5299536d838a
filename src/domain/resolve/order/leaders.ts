import { compareDecimals, type Decimal } from '../../../platform/values/decimal.js';
import { compareInstants, type Instant } from '../../../platform/values/instant.js';
import { compareText } from '../../../platform/values/text.js';
import { keyText } from '../../kinds/resource.js';
import type { SharedMember } from './order-movements.js';

// An order takes some values from whichever of its members leads in some way.

export interface Leader {
  key: string;
  at: Instant | null;
  /** What the order takes from it: a currency, a price or an event id. */
  value: string | null;
  /** Compared first. */
  weight: Decimal;
}

export interface Ranking {
  /** Gives nothing for a member that does not take part. */
  entryOf(shared: SharedMember): Leader | undefined;
  /** Among members of equal weight, the earliest leads, or the latest. */
  prefers: 'earliest' | 'latest';
}

/** The member with the earliest money gives its currency, so that two currencies are never added. */
export const FIRST_CURRENCY: Ranking = {
  prefers: 'earliest',
  entryOf: ({ member, share: { price } }) =>
    member.currency === null
      ? undefined
      : {
          key: keyText(member),
          at: price?.at ?? member.updated_at,
          value: member.currency,
          weight: price ? '1' : '0',
        },
};

/** What is due on an order with no amount. A renewal leads only if there is nothing else, and asks nothing. */
export const LARGEST_PRICE: Ranking = {
  prefers: 'earliest',
  entryOf: ({ member, share: { price, renewal } }) =>
    price && {
      key: keyText(member),
      at: price.at,
      value: renewal ? '0' : price.amount,
      weight: renewal ? '-1' : price.amount,
    },
};

/** An order with no events of its own shows the last event of its members. */
export const LATEST_EVENT: Ranking = {
  prefers: 'latest',
  entryOf: ({ member }) => ({
    key: keyText(member),
    at: member.updated_at,
    value: member.last_event_id,
    weight: '0',
  }),
};

function compare({ prefers }: Ranking, a: Leader, b: Leader): number {
  const later = compareInstants(a.at, b.at) || compareText(a.key, b.key);
  return compareDecimals(a.weight, b.weight) || (prefers === 'latest' ? later : -later);
}

export function leaderOf(ranking: Ranking, members: readonly SharedMember[]): Leader | undefined {
  let leader: Leader | undefined;
  for (const member of members) {
    const entry = ranking.entryOf(member);
    if (entry && (!leader || compare(ranking, entry, leader) > 0)) leader = entry;
  }
  return leader;
}

/**
 * The leader after some members have changed. Gives `unknown` if the leader has fallen behind its old
 * place and no changed member has taken that, since one of the others may then lead.
 */
export function leaderAfter(
  ranking: Ranking,
  leader: Leader | undefined,
  before: readonly SharedMember[],
  after: readonly SharedMember[],
): Leader | undefined | 'unknown' {
  const challenger = leaderOf(ranking, after);
  if (!leader || (challenger && compare(ranking, challenger, leader) >= 0)) return challenger;
  return before.some(({ member }) => keyText(member) === leader.key) ? 'unknown' : leader;
}
