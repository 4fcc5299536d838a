import type { Mode } from '../../domain/kinds/mode.js';
import type { Cause } from '../../domain/projection/step.js';

/** The members of an envelope that say how its message came about. */
export interface MessageContext {
  previous: Record<string, unknown> | null;
  cause: Cause | null;
  mode: Mode | null;
}

/**
 * A message as it is passed to `tangguh.fan_out_by_mode`, which stores it. The ids say what it is
 * about, for filters and for erasure.
 */
export interface OutboxMessage {
  /** By default, a new one. */
  event_id?: string;
  event_type: string;
  /** Only endpoints that take this mode get it. With none, all do. */
  mode: Mode | null;
  idempotency_key?: string;
  /** JSON text. */
  resource: string;
  /** The JSON text of a `MessageContext`. */
  context: string;
  kind?: string | null;
  source?: string;
  resource_id?: string | null;
  customer_id?: string | null;
  order_id?: string | null;
  /** The event whose body it forwards. */
  event_seq?: string;
}
