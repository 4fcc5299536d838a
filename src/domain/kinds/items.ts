import type { Field } from './descriptor.js';

/** One thing that a subscription is for. */
export interface Item {
  product_id: string | null;
  price_id: string | null;
  lookup_key: string | null;
  quantity: number | null;
}

export const ITEM_FIELDS = {
  product_id: { type: 'id', description: "The sender's id for the product" },
  price_id: { type: 'id', description: "The sender's id for the price or plan" },
  lookup_key: { type: 'text', description: "The merchant's own name for the price" },
  quantity: { type: 'quantity', description: 'Such as the seats. Null for metered use' },
} as const satisfies Record<keyof Item, Field>;

/** The same items give the same text in any order, so that they are compared as any other value is. */
export function writeItems(items: readonly Item[]): string {
  const texts = items.map((item) => JSON.stringify(item, Object.keys(ITEM_FIELDS)));
  return `[${texts.sort().join(',')}]`;
}

export function readItems(text: string | null): Item[] | null {
  return text === null ? null : (JSON.parse(text) as Item[]);
}

/** Gives text such as `pro × 5, storage`. */
export function describeItems(items: readonly Item[]): string {
  const phrases = items.map(({ product_id, price_id, lookup_key, quantity }) => {
    const name = lookup_key ?? price_id ?? product_id ?? 'item';
    return quantity === null ? name : `${name} × ${quantity}`;
  });
  return phrases.join(', ');
}
