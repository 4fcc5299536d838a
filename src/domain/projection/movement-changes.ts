import type { StoredMovement } from '../kinds/movement.js';
import { type ResourceKey, resourceKey } from '../kinds/resource.js';
import { MOVEMENT_COLUMNS } from './movement-columns.js';

const NAMES = Object.keys(MOVEMENT_COLUMNS) as (keyof StoredMovement)[];

/** The rows to delete and to insert. A movement that has changed is in both lists. */
export interface MovementChanges {
  dropped: readonly StoredMovement[];
  added: readonly StoredMovement[];
}

export function compareMovements(
  before: readonly StoredMovement[],
  after: readonly StoredMovement[],
): MovementChanges {
  if (before.length === 0 || after.length === 0) return { dropped: before, added: after };
  const missingFrom = (others: readonly StoredMovement[]): ((one: StoredMovement) => boolean) => {
    const byId = new Map(others.map((other) => [other.id, other]));
    return (one) => NAMES.some((name) => byId.get(one.id)?.[name] !== one[name]);
  };
  return { dropped: before.filter(missingFrom(after)), added: after.filter(missingFrom(before)) };
}

/** The resource that made a movement. */
export function makerOf({ maker, source, payment_id, invoice_id }: StoredMovement): ResourceKey {
  if (maker !== null) return resourceKey('order', '', maker);
  return resourceKey(
    payment_id === null ? 'invoice' : 'payment',
    source,
    payment_id ?? invoice_id ?? '',
  );
}
