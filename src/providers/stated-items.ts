import type { Item } from '../domain/kinds/items.js';
import { isObject, type Json, textOf } from '../platform/values/json.js';
import { isTooLongForId, storable } from '../platform/values/text.js';

const MAX_ITEMS = 1000;

export const ITEMS_EXPECTED = `a list of up to ${MAX_ITEMS} objects with a product_id, price_id or lookup_key, and a whole quantity`;

/** Reads the items that a sender states. It gives `undefined` for a value of any other shape. */
export function readStatedItems(value: Json | undefined): Item[] | undefined {
  if (!Array.isArray(value) || value.length > MAX_ITEMS) return undefined;
  const items = value.map(readItem);
  return items.every((item) => item !== undefined) ? items : undefined;
}

function readItem(value: Json): Item | undefined {
  if (!isObject(value)) return undefined;
  const item = {
    product_id: readName(value.product_id),
    price_id: readName(value.price_id),
    lookup_key: readName(value.lookup_key),
    quantity: readQuantity(value.quantity),
  };
  return Object.values(item).includes(undefined) ? undefined : (item as Item);
}

function readName(value: Json | undefined): string | null | undefined {
  if (value == null || value === '') return null;
  const text = textOf(value);
  return text === undefined || isTooLongForId(text) ? undefined : storable(text);
}

function readQuantity(value: Json | undefined): number | null | undefined {
  if (value == null) return null;
  const text = textOf(value)?.trim() ?? '';
  return /^\d{1,15}(\.0+)?$/.test(text) ? Number(text) : undefined;
}
