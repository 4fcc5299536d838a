import { type Decimal, readDecimal } from '../../../platform/values/decimal.js';
import type { Instant } from '../../../platform/values/instant.js';
import type { Fields } from '../../kinds/fact.js';
import { type ResourceKey, resourceKey } from '../../kinds/resource.js';
import { matchAmountOf, type Unlinked } from '../../resolve/money/links.js';

/** What `findLinked` is to look for on behalf of a payment or an invoice of this kind and source. */
export interface LinkSearch extends Omit<ResourceKey, 'id'> {
  /** Finds those that name this id. */
  id?: string;
  /** The other members find those that a guess may link. */
  order_id?: string | null;
  customer_id?: string | null;
  amount?: Decimal;
  paid_at?: Instant;
  opened_at?: Instant | null;
}

export function isMember({ kind }: Pick<ResourceKey, 'kind'>): boolean {
  return kind === 'payment' || kind === 'invoice';
}

/** The key of the invoice that a payment's fields name, or of the payment that an invoice's name. */
export function namedKey(
  { kind, source }: ResourceKey,
  fields: Pick<Fields, 'invoice_id' | 'payment_id'> | undefined,
): ResourceKey[] {
  const id =
    kind === 'payment' ? fields?.invoice_id : kind === 'invoice' ? fields?.payment_id : null;
  return id ? [resourceKey(kind === 'payment' ? 'invoice' : 'payment', source, id)] : [];
}

/** The search for what a guess may link to a resource, if anything can be. */
export function guessSearch(resource: Unlinked): LinkSearch | undefined {
  const { key, state, money } = resource;
  const amount = matchAmountOf(resource);
  const { order_id, opened_at } = state;
  const customer_id = key.kind === 'payment' && order_id !== null ? null : state.customer_id;
  if (amount === null || (order_id ?? customer_id) === null) return undefined;
  const { kind, source } = key;
  return { kind, source, order_id, customer_id, amount, paid_at: money.paid?.at, opened_at };
}

/**
 * Two resources that a guess may link have one of these names in common. Whoever searches locks them, so
 * that a payment and an invoice that are projected at the same time cannot miss each other.
 */
export function scopesOf({ source, order_id, customer_id, amount }: LinkSearch): string[] {
  if (amount === undefined) return [];
  const prefix = `${source}/${readDecimal(amount)}`;
  return [
    ...(order_id == null ? [] : [`${prefix}/order/${order_id}`]),
    ...(customer_id == null ? [] : [`${prefix}/customer/${customer_id}`]),
  ];
}
