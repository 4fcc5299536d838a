/** A message before `tangguh.fan_out` stores it. The ids say what it is about, for filters and erasure. */
export interface OutboxMessage {
  event_type: string;
  idempotency_key?: string;
  /** JSON. */
  resource: string;
  kind?: string | null;
  source?: string;
  resource_id?: string | null;
  customer_id?: string | null;
  order_id?: string | null;
  /** The event whose body it forwards. */
  event_seq?: string;
}
