import { COMPARED_FIELDS, differences } from '../../domain/kinds/changes.js';
import { type Kind, perKind } from '../../domain/kinds/kinds.js';
import type { Resource } from '../../domain/kinds/resource.js';
import type { Difference } from '../../domain/projection/locked-resources.js';
import { isOutdated } from '../../domain/projection/outdated.js';
import { compareInstants, type Instant } from '../../platform/values/instant.js';

const ADDED_FIELDS: Partial<Record<Kind, string[]>> = {
  order: ['amount_refunded', 'fulfillable'],
  subscription: [
    'items',
    'user_id',
    'current_period_start',
    'trial_end',
    'cancel_at',
    'ended_at',
    'collection_paused',
  ],
};

/** The fields that format 1 showed. The first value of any other is no change. */
const OLD_FIELDS = perKind((kind) => {
  const added = ['mode', ...(ADDED_FIELDS[kind] ?? [])];
  return COMPARED_FIELDS[kind].filter((name) => !added.includes(name));
});

/**
 * Completes the rows that an upgrade is about to save. Gives the orders to announce after all: those that a
 * payment after `oldUntil` has covered, together with old money that only now has been counted.
 */
export function markUpgraded(rows: readonly Difference[], oldUntil?: Instant): Set<Resource> {
  const news = new Set<Resource>();
  for (const { key, stored, resolved } of rows) {
    if (!resolved) continue;
    if (stored && isOutdated(stored)) {
      if (!differences(stored, resolved, OLD_FIELDS[key.kind])) {
        resolved.revision = stored.revision;
        resolved.changed_at = stored.changed_at;
      }
      if (wasCovered(stored) || wasCovered(resolved)) resolved.covered_before_upgrade = true;
    } else if (wasCovered(resolved) && !(stored && wasCovered(stored))) {
      if (stored && compareInstants(resolved.paid_at, oldUntil) > 0) news.add(resolved);
      else resolved.covered_before_upgrade = true;
    }
  }
  return news;
}

/** Whether an order's stated amount is or once was met, whatever has gone back since. */
function wasCovered({ kind, amount, payment_status, paid_at, attention }: Resource): boolean {
  if (kind !== 'order' || amount === null) return false;
  if (payment_status === 'paid') return true;
  const wentBack = payment_status?.endsWith('refunded') || attention?.includes('reversed');
  return Boolean(wentBack) && paid_at !== null && !attention?.includes('underpaid');
}
