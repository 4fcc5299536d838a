import type { Resource, ResourceKey } from '../kinds/resource.js';
import { summarize, type Summary } from '../resolve/order/summary.js';
import type { Resolution } from '../resolve/resolve.js';
import type { LockedResources } from './locked-resources.js';
import { ownOrder } from './orders/open-order.js';

/** A resource as it is stored, which no other transaction can change until this one ends. */
export interface PresentState {
  resource?: Resource;
  /** What its own events make of it. */
  own: Resolution;
  /** For an order, what its members come to. */
  summary(): Summary;
}

export async function readPresent(
  resources: LockedResources,
  key: ResourceKey,
): Promise<PresentState> {
  const rows = key.kind === 'order' ? await resources.openOrders([key]) : [];
  if (key.kind !== 'order') await resources.open([key]);
  const loaded = resources.of(key);
  const { stored, own } = loaded;
  const members = rows.filter(({ order_id }) => order_id === key.id);
  const summary = (): Summary =>
    stored?.summary
      ? (JSON.parse(stored.summary) as Summary)
      : summarize(ownOrder(loaded, own), members).summary;
  return { resource: stored, own, summary };
}
