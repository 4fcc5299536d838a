import type { Fact, Fields } from '../../kinds/fact.js';
import { type Item, readItems } from '../../kinds/items.js';
import { ALL_FIELDS, ALL_HINTS } from '../../kinds/kinds.js';

/** The fields that the API shows, and the hints that are sums of money. Other hints only steer `resolve()`. */
const SHOWN = new Set([
  ...Object.entries(ALL_FIELDS).flatMap(([name, { hidden }]) => (hidden ? [] : name)),
  ...Object.entries(ALL_HINTS).flatMap(([name, { type }]) => (type === 'amount' ? name : [])),
]);

export type Stated = Omit<Fields, 'items'> & { items?: Item[] | null };

/** What a fact states, in the API's words. */
export function statedBy({ fields }: Fact): Stated {
  const stated: Stated = Object.fromEntries(
    Object.entries(fields).filter(([name]) => SHOWN.has(name)),
  );
  if (fields.session_order_id) stated.order_id = fields.session_order_id;
  if (fields.items) stated.items = readItems(fields.items);
  if (fields.checkout_user_id) stated.user_id = fields.checkout_user_id;
  return stated;
}
