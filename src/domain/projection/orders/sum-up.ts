import type { StoredMovement } from '../../kinds/movement.js';
import type { Member } from '../../resolve/money/share.js';
import type { OwnOrder } from '../../resolve/order/own-order.js';
import { summarize, type Summary } from '../../resolve/order/summary.js';
import { compareMovements, type MovementChanges } from '../movement-changes.js';

export interface SummedUp {
  summary: Summary;
  /** Of the movements that the order makes. */
  changes: MovementChanges;
}

/** Works out an order from all its members. `stored` are the movements that it has made before. */
export function sumUp(
  own: OwnOrder,
  members: readonly Member[],
  stored: readonly StoredMovement[],
): SummedUp {
  const { summary, movements } = summarize(own, members);
  return { summary, changes: compareMovements(stored, movements) };
}
