import { entity } from '../platform/database/entities.js';
import type { Reading } from '../providers/reading.js';

export const READING_COLUMNS: Record<keyof Reading, string> = {
  status: 'text',
  reason: 'text',
  details: 'text',
  kind: 'text',
  resource_id: 'text',
  order_id: 'text',
  lookup_type: 'text',
  lookup_id: 'text',
  facts: 'text',
};

export const EventEntity = entity('events', ['seq'], {
  seq: 'bigint',
  received_at: 'timestamptz',
  source: 'text',
  event_id: 'text',
  type: 'text',
  origin: 'text',
  key_id: 'text',
  idempotency_key: 'text',
  delivery_attempt: 'int',
  request_id: 'text',
  answer: 'text',
  status_code: 'smallint',
  notify: 'boolean',
  erased: 'boolean',
  payload_hash: 'bytea',
  headers: 'json',
  body: 'bytea',
});

/** Every event's status, whether it still waits for the projector or not. */
export const EventStateEntity = entity('event_states', ['seq'], {
  seq: 'bigint',
  received_at: 'timestamptz',
  processed_at: 'timestamptz',
  source: 'text',
  event_id: 'text',
  ...READING_COLUMNS,
  changes: 'text',
  order_changes: 'text',
});

export const ReceiptEntity = entity('receipts', ['seq', 'id'], {
  seq: 'bigint',
  id: 'bigint',
  received_at: 'timestamptz',
  delivery_attempt: 'int',
  status_code: 'smallint',
  reason: 'text',
  request_id: 'text',
  body: 'bytea',
});
