import type { Resource } from '../../domain/kinds/resource.js';
import { type Change, changesMode } from '../../domain/projection/announce.js';
import type { ProjectedBatch } from '../../domain/projection/resource-writer.js';
import type { Cause } from '../../domain/projection/step.js';
import { compareDecimals, type Decimal, sum } from '../../platform/values/decimal.js';

/** A change to announce. Its message is built only if the type has a subscriber. */
export interface Notice {
  type: string;
  /** Absent for a new resource. */
  before?: Resource;
  /** Absent for one that is removed. */
  after?: Resource;
  cause?: Cause;
}

export function noticesOf({ changes, removals }: ProjectedBatch): Notice[] {
  const notices = removals.map(({ resource, cause }): Notice => ({
    type: `${resource.kind}.removed`,
    before: resource,
    cause,
  }));
  for (const change of changes) {
    const { before, after, cause, notify } = change;
    if (!notify) continue;
    for (const word of wordsOf(change)) {
      notices.push({ type: `${after.kind}.${word}`, before, after, cause });
    }
  }
  return notices;
}

/** The types of a change's messages, less the kind before the dot. */
function wordsOf(change: Change): Set<string> {
  const { after, paidLongAgo } = change;
  // To those who take its new mode, a resource that has changed its mode is new.
  const before = changesMode(change.before, after) ? undefined : change.before;
  const { status, payment_status } = after;
  const words = new Set<string>();
  if (status !== null && status !== before?.status) words.add(status);
  // A new order starts as unpaid, and sends no `order.unpaid`. That message would use up the
  // idempotency key, and consumers would ignore the one that is sent when a paid order loses its
  // money.
  if (payment_status !== null && payment_status !== (before?.payment_status ?? 'unpaid')) {
    if (payment_status !== 'paid' || !paidLongAgo) words.add(payment_status);
  }
  // Those who keep a copy hear of every change without the messages below.
  if (words.size === 0 || (before?.fulfillable && !after.fulfillable)) words.add('updated');

  if (after.kind !== 'order' || paidLongAgo) return words;
  if (becomesCovered(before, after) || (receivesMore(before, after) && !change.byRenewal)) {
    words.add('paid');
  }
  if (after.fulfillable && !before?.fulfillable && !mayHaveShipped(after)) words.add('fulfillable');
  return words;
}

function isCovered({ payment_status, paid_at }: Resource): boolean {
  return payment_status === 'paid' || (payment_status === 'partially_refunded' && paid_at !== null);
}

/** A refund that arrives before its payment has an order skip the status `paid`. */
function becomesCovered(before: Resource | undefined, after: Resource): boolean {
  if (!isCovered(after)) return false;
  if (!before) return true;
  // Format 1, which stored no mode, left some paid orders with no `paid_at`.
  if (before.mode === null)
    return before.payment_status === 'unpaid' || before.payment_status === 'pending';
  return before.paid_at === null || before.payment_status === 'refunded';
}

/** With no amount, any payment makes an order `paid`, so a consumer may have found the first too small. */
function receivesMore(before: Resource | undefined, after: Resource): boolean {
  if (!before?.mode || after.amount !== null || !isCovered(after)) return false;
  const received = ({ amount_paid, amount_refunded }: Resource): Decimal =>
    sum([amount_paid ?? '0', amount_refunded ?? '0']);
  return compareDecimals(received(after), received(before)) > 0;
}

function mayHaveShipped({ status, covered_before_upgrade }: Resource): boolean {
  return status === 'shipped' || status === 'delivered' || covered_before_upgrade === true;
}
