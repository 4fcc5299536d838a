import type { Resource } from '../kinds/resource.js';

export const RESOURCE_COLUMNS: Record<keyof Resource, string> = {
  kind: 'text',
  source: 'text',
  id: 'text',
  status: 'text',
  provider_status: 'text',
  customer_id: 'text',
  amount: 'numeric',
  currency: 'text',
  amount_paid: 'numeric',
  amount_refunded: 'numeric',
  paid_at: 'timestamptz',
  method: 'text',
  order_id: 'text',
  invoice_id: 'text',
  subscription_id: 'text',
  payment_status: 'text',
  attention: 'text[]',
  current_period_end: 'timestamptz',
  cancel_at_period_end: 'boolean',
  shop_record: 'boolean',
  metadata: 'text',
  ambiguous: 'boolean',
  updated_at: 'timestamptz',
  last_event_id: 'text',
  revision: 'int',
  changed_at: 'timestamptz',
};

export function resourceColumnsOf(alias: string): string {
  return Object.keys(RESOURCE_COLUMNS)
    .map((name) => `${alias}.${name}`)
    .join(', ');
}

/** The statuses of events whose facts count. A failed event keeps its facts for a retry. */
export const PROJECTED_STATUSES = `('applied', 'unchanged', 'stale')`;

/** The rows of outcomes `o`, as the JSON of an `EventFacts[]`. */
export const EVENT_FACTS = `'[' || string_agg('{"seq":"' || o.seq || '","source":"' || o.source
  || '","event_id":' || to_json(o.event_id) || ',"facts":' || o.facts || '}', ',') || ']'`;
