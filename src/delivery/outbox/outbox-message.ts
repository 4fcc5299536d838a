/**
 * A message as it is passed to `tangguh.fan_out`, which stores it. The ids say what it is about,
 * for filters and for erasure.
 */
export interface OutboxMessage {
  event_type: string;
  idempotency_key?: string;
  /** JSON text. */
  resource: string;
  kind?: string | null;
  source?: string;
  resource_id?: string | null;
  customer_id?: string | null;
  order_id?: string | null;
  /** The event whose body it forwards. */
  event_seq?: string;
}
