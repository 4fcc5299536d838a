import {
  compareDecimals,
  type Decimal,
  isPositive,
  smaller,
  sum,
} from '../../../platform/values/decimal.js';
import { compareInstants, type Instant } from '../../../platform/values/instant.js';
import { MAX_GUESS_DISTANCE_MS } from '../money/links.js';
import type { Share } from '../money/share.js';
import { ofTypes, total } from '../money/steps.js';
import type { SharedMember } from './order-movements.js';
import { isUnlinkedPayment, type Totals } from './totals.js';

export function mayHaveDoubtfulMoney({ awaitingLinks, unlinkedPayments }: Totals): boolean {
  return isPositive(awaitingLinks) && isPositive(unlinkedPayments);
}

/**
 * How much an order may be counting twice. An invoice that is paid in parts equals none of its payments, so
 * no link can be guessed, and they add up until the links arrive. A total corrects itself then, but a
 * shipment would not, so this money does not make an order `fulfillable`.
 */
export function doubtfulMoney(members: readonly SharedMember[]): Decimal {
  const payments = members.filter(({ member, share }) => isUnlinkedPayment(member, share));
  const amounts = members.flatMap(({ member: { source, amount_paid }, share }) => {
    if (!share.awaitsLinks) return [];
    const { awaitsLinks } = share;
    const candidates = payments
      .filter((one) => one.member.source === source && isWithin(awaitsLinks, one.member.paid_at))
      .map((one) => receivedBy(one.share))
      .filter((amount) => compareDecimals(amount, amount_paid) <= 0);
    return smaller(receivedBy(share), sum(candidates));
  });
  return sum(amounts);
}

function receivedBy({ entries = [] }: Share): Decimal {
  return total(ofTypes(entries, 'payment'));
}

function isWithin(
  { from, until }: { from: Instant; until?: Instant },
  at: Instant | null,
): boolean {
  if (at === null || compareInstants(at, from) < 0) return false;
  return !until || Date.parse(at) <= Date.parse(until) + MAX_GUESS_DISTANCE_MS;
}
