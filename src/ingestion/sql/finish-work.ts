import { sqlFunction } from '../../platform/database/sql-function.js';

/** Moves events from the work table to their outcomes. */
export const finishWork = sqlFunction<[outcomes: string, now: string]>('finish_work', {
  args: 'results jsonb, at timestamptz',
  returns: 'void',
  body: `DECLARE
    seqs bigint[] := ARRAY(SELECT (r ->> 'seq')::bigint FROM jsonb_array_elements(results) r);
  BEGIN
    WITH taken AS (
      -- "= ANY" reads only the batch. With a join, a plan made while the queue was empty reads all of
      -- it. Each row then finds its result by position, which needs no join either.
      DELETE FROM tangguh.work WHERE seq = ANY (seqs)
      RETURNING *, results -> (array_position(seqs, seq) - 1) AS r
    ), done AS (
      SELECT seq, received_at, source, event_id, kind, resource_id, order_id, lookup_type, lookup_id,
             mode, facts, r ->> 'status' AS status, r ->> 'reason' AS reason, r ->> 'details' AS details,
             r ->> 'changes' AS changes, r ->> 'order_changes' AS order_changes
      FROM taken)
    INSERT INTO tangguh.outcomes (seq, received_at, processed_at, source, event_id, status, reason,
      details, kind, resource_id, order_id, lookup_type, lookup_id, mode, facts, changes, order_changes)
    SELECT seq, received_at, at, source, event_id, status,
      -- An event that changed nothing repeats an operation if another has its idempotency key.
      -- "|| ''" and "+ 0" hide source and seq from the indexes, which leaves the one on that key.
      -- OFFSET 0 keeps EXISTS one lookup per event, where the planner might hash the whole log.
      CASE WHEN status = 'unchanged' AND EXISTS (
        SELECT FROM tangguh.events earlier
        WHERE earlier.idempotency_key = (SELECT idempotency_key FROM tangguh.events WHERE seq = done.seq)
          AND earlier.source || '' = done.source AND earlier.seq + 0 <> done.seq OFFSET 0)
      THEN 'duplicate_operation' ELSE reason END,
      details, kind, resource_id, order_id, lookup_type, lookup_id, mode, facts, changes, order_changes
    FROM done;
  END`,
});
