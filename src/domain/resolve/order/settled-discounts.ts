import {
  compareDecimals,
  type Decimal,
  isPositive,
  largest,
  less,
  minus,
  negate,
  smaller,
  sum,
} from '../../../platform/values/decimal.js';
import type { Instant } from '../../../platform/values/instant.js';
import { byTime, type Entry, total } from '../money/steps.js';
import { oldPriceAt } from './cover.js';
import { entriesOf, type MemberEntry, type SharedMember } from './order-movements.js';
import type { OldPrice } from './own-order.js';
import { inflows } from './totals.js';

/** An edit this soon after a payment may only be the shop catching up with its checkout. */
const CATCHING_UP_MS = 3_600_000;

/** What a discount, or its undoing, comes to when only `granted` of it counts. */
export function grantedStep({ amount }: Entry, granted: Decimal): Decimal {
  return isPositive(amount) ? granted : negate(granted);
}

/**
 * It is known how an order was priced once its money has met the price exactly, with its discounts or
 * without them, or once a price that was met is edited. Later payments and edits then leave those credits
 * as they are, so that a closed month stays closed. This gives the credit of each such member.
 */
export function settledDiscounts(
  members: readonly SharedMember[],
  amount: Decimal,
  oldPrices: readonly OldPrice[],
): Map<SharedMember, Decimal> {
  const purchases = members.filter(({ share }) => !share.renewal);
  const discounts = new Set(entriesOf(purchases, 'discounts'));
  const edits = oldPrices.map(({ until, amount }) => ({ at: until, amount, of: undefined }));
  const moments = [...edits, ...entriesOf(purchases, 'entries'), ...discounts].sort(byTime);

  const weighing = new Weighing();
  for (const [index, moment] of moments.entries()) {
    if (moment.of) weighing.add(moment, discounts.has(moment));
    else weighing.endPrice(moment.amount, moment.at);
    const next = moments[index + 1];
    if (!next || byTime(moment, next) !== 0)
      weighing.compareWith(oldPriceAt(oldPrices, moment.at) ?? amount);
  }
  return weighing.credits;
}

/**
 * What an order held at the first of its open discounts, and the payments that have come since. A refund takes
 * nothing off that, except that a later payment no longer counts once it has wholly gone back. Money that only
 * replaces a refund adds nothing, so it is never more than the order has held at one time.
 */
class PaidTowardsPrice {
  private readonly later = new Map<SharedMember, { received: Decimal; held: Decimal }>();
  private readonly entries: MemberEntry[] = [];
  /** The most that `amount` can be, which takes no pass over the entries. */
  received: Decimal;

  constructor(private readonly atFirst: Decimal) {
    this.received = atFirst;
  }

  get amount(): Decimal {
    const standing = this.entries.filter(({ of }) => {
      const member = this.later.get(of);
      return !isPositive(member?.received) || isPositive(member?.held);
    });
    let held = this.atFirst;
    let mostHeld = held;
    for (const { amount } of refundsFirst(standing)) {
      held = sum([held, amount]);
      mostHeld = largest([mostHeld, held]);
    }
    return smaller(this.received, mostHeld);
  }

  add(entry: MemberEntry): void {
    this.entries.push(entry);
    const member = this.later.getOrInsert(entry.of, { received: '0', held: '0' });
    if (isPositive(member.held)) this.received = minus(this.received, member.received);
    member.received = sum([member.received, total(inflows([entry]))]);
    member.held = sum([member.held, entry.amount]);
    if (isPositive(member.held)) this.received = sum([this.received, member.received]);
  }
}

/** Within an instant, members go by what they add, so that a refund comes before the money that replaces it. */
function refundsFirst(entries: readonly MemberEntry[]): MemberEntry[] {
  return [...Map.groupBy(entries, ({ at }) => at).values()].flatMap((ofInstant) =>
    [...Map.groupBy(ofInstant, ({ of }) => of).values()]
      .sort((a, b) => compareDecimals(total(a), total(b)))
      .flat(),
  );
}

/** An order's money so far, and the discounts that are not yet known to be needed or not. */
class Weighing {
  readonly credits = new Map<SharedMember, Decimal>();
  private held: Decimal = '0';
  private paid = new PaidTowardsPrice('0');
  private open: MemberEntry[] = [];
  private openSum: Decimal = '0';
  /** A price may need only the earliest of the open discounts. These are their counts, by their sum. */
  private earliest = new Map<Decimal, number>([['0', 0]]);
  /** The credits that have just been settled, if no money has moved since. */
  private last?: { members: SharedMember[]; credit: Decimal; price: Decimal };

  add(entry: MemberEntry, isDiscount: boolean): void {
    this.last = undefined;
    const credit = isDiscount ? this.credits.get(entry.of) : undefined;
    if (!isDiscount || credit) {
      const amount = credit ? grantedStep(entry, credit) : entry.amount;
      this.held = sum([this.held, amount]);
      if (this.open.length > 0) this.paid.add({ ...entry, amount });
      return;
    }
    if (this.open.push(entry) === 1) this.paid = new PaidTowardsPrice(this.held);
    this.openSum = sum([this.openSum, entry.amount]);
    if (entry.followsReturn) this.earliest = new Map([['0', 0]]);
    this.earliest.set(this.openSum, this.open.length);
  }

  /** Call it at an edit. A price that was met leaves each discount what it lacked, in turn. */
  endPrice(price: Decimal, at: Instant): void {
    const latest = this.open.at(-1);
    if (!latest || Date.parse(at) - Date.parse(latest.at) <= CATCHING_UP_MS) return;
    if (!isPositive(price) || this.open.some(({ followsReturn }) => followsReturn)) return;
    if (compareDecimals(less(price, this.paid.received), this.openSum) > 0) return;
    let lacking = less(price, this.paid.amount);
    if (compareDecimals(lacking, this.openSum) > 0) return;
    const credit = lacking;
    for (const { of, amount } of this.open) {
      this.credits.set(of, smaller(amount, lacking));
      lacking = less(lacking, amount);
    }
    this.close(this.open, credit, price);
  }

  /** Call it when all that happened in an instant has been added. */
  compareWith(price: Decimal): void {
    const { last } = this;
    this.last = undefined;
    // Some shops take the discount off their price only when they hear of the payment.
    if (last && compareDecimals(sum([price, last.credit]), last.price) === 0) {
      for (const member of last.members) this.credits.set(member, '0');
      this.held = minus(this.held, last.credit);
    }

    const lacking = minus(price, this.held);
    const count = this.earliest.get(lacking);
    if (count === undefined) return;
    const needed = this.open.slice(0, count);
    for (const { of } of this.open) this.credits.set(of, '0');
    for (const { of, amount } of needed) if (isPositive(amount)) this.credits.set(of, amount);
    this.close(needed, lacking, price);
  }

  private close(needed: readonly MemberEntry[], credit: Decimal, price: Decimal): void {
    this.last = { members: needed.map(({ of }) => of), credit, price };
    this.held = sum([this.held, credit]);
    this.open = [];
    this.openSum = '0';
    this.earliest = new Map([['0', 0]]);
  }
}
