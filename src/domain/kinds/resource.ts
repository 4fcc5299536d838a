import type { Decimal } from '../../platform/values/decimal.js';
import type { Instant } from '../../platform/values/instant.js';
import { RawJson } from '../../platform/values/json.js';
import type { Fact } from './fact.js';
import type { Attention, Kind } from './kinds.js';

export interface ResourceKey {
  kind: Kind;
  /** Empty for an order, which all sources share. */
  source: string;
  id: string;
}

export function resourceKey(kind: Kind, source: string, id: string): ResourceKey {
  return { kind, source: kind === 'order' ? '' : source, id };
}

export function keyText({ kind, source, id }: ResourceKey): string {
  return `${kind}/${source}/${id}`;
}

/** The facts of one event of the log. */
export interface EventFacts {
  seq: string;
  source: string;
  event_id: string;
  facts: Fact[];
}

/** All that follows from a set of events. Fields of another kind are `null`. */
export interface State {
  status: string | null;
  provider_status: string | null;
  customer_id: string | null;
  amount: Decimal | null;
  currency: string | null;
  amount_paid: Decimal | null;
  amount_refunded: Decimal | null;
  paid_at: Instant | null;
  method: string | null;
  order_id: string | null;
  invoice_id: string | null;
  subscription_id: string | null;
  payment_status: string | null;
  attention: Attention[] | null;
  current_period_end: Instant | null;
  cancel_at_period_end: boolean | null;
  shop_record: boolean | null;
  /** JSON text. */
  metadata: string;
  ambiguous: boolean;
  updated_at: Instant | null;
  last_event_id: string | null;
}

/** Only `revision` and `changed_at` depend on how the events arrived. */
export interface Resource extends ResourceKey, State {
  revision: number;
  changed_at: Instant;
}

const COMMON = ['status', 'provider_status', 'customer_id', 'amount', 'currency'] as const;
const shown = (...own: (keyof State)[]): (keyof State)[] => [
  ...COMMON,
  ...own,
  'metadata',
  'ambiguous',
];

/** The fields of each kind in which a difference is a change. */
export const FIELDS: Record<Kind, readonly (keyof State)[]> = {
  invoice: shown('amount_paid', 'amount_refunded', 'paid_at', 'subscription_id', 'order_id'),
  payment: shown('amount_refunded', 'paid_at', 'method', 'order_id', 'invoice_id'),
  order: shown('payment_status', 'amount_paid', 'paid_at', 'attention'),
  subscription: shown('current_period_end', 'cancel_at_period_end'),
};

/** The members of a resource as the API shows it, in order. */
export function shownFields(kind: Kind): (keyof Resource)[] {
  const key: (keyof Resource)[] = kind === 'order' ? ['id'] : ['id', 'source'];
  return [...key, ...FIELDS[kind], 'updated_at', 'last_event_id', 'changed_at', 'revision'];
}

/** The resource as the API and messages show it, ready for `writeJson`. */
export function present(resource: Resource): Record<string, unknown> {
  const shape: Record<string, unknown> = {};
  for (const name of shownFields(resource.kind)) shape[name] = resource[name];
  shape.metadata = new RawJson(resource.metadata);
  return shape;
}

/** Each changed field with its old and new value. Metadata can be erased, so its values are left out. */
export type Changes = Partial<Record<keyof State, [unknown, unknown]>>;

export function differences(
  before: State | undefined,
  after: State | undefined,
  fields: readonly (keyof State)[],
): Changes | undefined {
  let changes: Changes | undefined;
  for (const name of fields) {
    const from = before?.[name] ?? null;
    const to = after?.[name] ?? null;
    if (from === to || (name === 'attention' && String(from ?? '') === String(to ?? ''))) continue;
    if (!before && (to === '{}' || (name === 'ambiguous' && !to))) continue;
    (changes ??= {})[name] = name === 'metadata' ? [null, null] : [from, to];
  }
  return changes;
}
