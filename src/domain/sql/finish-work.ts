import { routine } from '../../database/routine.js';
import type { EventReason, EventStatus } from '../../facts/event-status.js';

/** What became of an event. */
export interface Outcome {
  seq: string;
  status: EventStatus;
  reason?: EventReason | null;
  details?: string | null;
  /** The JSON of the `Changes` to its resource, and to that resource's order. */
  changes?: string;
  order_changes?: string;
}

/** Moves events from the work table to their outcomes. */
export const finishWork = routine<[outcomes: string, now: string]>('finish_work', {
  args: 'results jsonb, at timestamptz',
  returns: 'void',
  body: `BEGIN
    WITH done AS (
      DELETE FROM tangguh.work w
      USING jsonb_to_recordset(results)
        AS r(seq bigint, status text, reason text, details text, changes text, order_changes text)
      WHERE w.seq = r.seq
      RETURNING r.*, w.received_at, w.source, w.event_id, w.kind, w.resource_id, w.order_id,
                w.lookup_type, w.lookup_id, w.facts)
    INSERT INTO tangguh.outcomes (seq, received_at, processed_at, source, event_id, status, reason,
      details, kind, resource_id, order_id, lookup_type, lookup_id, facts, changes, order_changes)
    SELECT seq, received_at, at, source, event_id, status,
      CASE WHEN status = 'unchanged' AND EXISTS (
        SELECT FROM tangguh.events earlier
        WHERE earlier.idempotency_key = (SELECT idempotency_key FROM tangguh.events WHERE seq = done.seq)
          AND earlier.source || '' = done.source AND earlier.seq + 0 <> done.seq OFFSET 0)
      THEN 'duplicate_operation' ELSE reason END,
      details, kind, resource_id, order_id, lookup_type, lookup_id, facts, changes, order_changes
    FROM done;
  END`,
});
