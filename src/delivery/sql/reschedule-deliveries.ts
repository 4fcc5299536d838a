import { sqlFunction } from '../../platform/database/sql-function.js';
import { lockLanes } from './lock-lanes.js';

const BATCH_SIZE = 500;

/**
 * For an endpoint that has come back to life, makes some of what failed before due: now, or when its
 * `Retry-After` allows. It walks down the queue from `below`, and gives where to go on, if anywhere.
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
      ORDER BY due DESC LIMIT ${BATCH_SIZE}
    ), rescheduled AS (
      UPDATE tangguh.queue SET due = greatest(at, not_before), failed_at = NULL
      WHERE delivery = ANY (ARRAY(SELECT delivery FROM waiting))
    )
    SELECT min(due) INTO next FROM waiting;

    -- Only a look at the whole queue shows that it is done: a second revival may have come meanwhile.
    IF next IS NULL AND below = ${Number.MAX_SAFE_INTEGER} THEN
      UPDATE tangguh.lanes SET revived_at = NULL WHERE endpoint = endpoint_seq;
    END IF;
  END`,
});
