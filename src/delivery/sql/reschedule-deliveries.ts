import { sqlFunction } from '../../platform/database/sql-function.js';
import { lockLanes } from './lock-lanes.js';

const BATCH_SIZE = 500;

/**
 * After an endpoint has recovered, brings forward one batch of the deliveries that failed before
 * the recovery: to now, or to when their `Retry-After` allows. It goes through the queue from the
 * due time `below` towards earlier ones, and returns the `below` of the next batch, or `null` at
 * the end.
 */
export const rescheduleDeliveries = sqlFunction<
  [endpoint: number, below: number, now: number],
  { next: number | null }
>('reschedule_deliveries', {
  args: 'endpoint_seq int, below bigint, at bigint, OUT next float8',
  returns: 'float8',
  body: `DECLARE
    revived bigint;
  BEGIN
    ${lockLanes('ARRAY[endpoint_seq]')};
    SELECT revived_at INTO revived FROM tangguh.lanes WHERE endpoint = endpoint_seq;

    WITH waiting AS (
      SELECT delivery, due FROM tangguh.queue
      WHERE endpoint = endpoint_seq AND due > at AND due <= below AND failed_at <= revived
      -- A delivery whose row someone holds keeps the time that it has.
      ORDER BY due DESC LIMIT ${BATCH_SIZE} FOR UPDATE SKIP LOCKED
    ), rescheduled AS (
      -- = ANY finds the batch by primary key. A join with waiting could scan the whole queue.
      UPDATE tangguh.queue SET due = greatest(at, not_before), failed_at = NULL
      WHERE delivery = ANY (ARRAY(SELECT delivery FROM waiting))
    )
    SELECT min(due) INTO next FROM waiting;

    -- The work is done only when a pass over the whole queue finds nothing, because the endpoint
    -- may have failed and recovered again since the first batch.
    IF next IS NULL AND below = ${Number.MAX_SAFE_INTEGER} THEN
      UPDATE tangguh.lanes SET revived_at = NULL WHERE endpoint = endpoint_seq;
    END IF;
  END`,
});
