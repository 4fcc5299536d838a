import { sqlFunction } from '../../platform/database/sql-function.js';
import { CLOCK_SLACK_MS } from '../../platform/scheduling/time-healer.js';
import type { QueuePosition } from '../dispatch/claim-schedule.js';
import { lockLanes } from './lock-lanes.js';

const BATCH_SIZE = 1000;

export interface HealingPosition extends QueuePosition {
  endpoint: number;
}

/**
 * A retry may rightly be due days ahead, so its due time proves nothing. But no failure can lie ahead.
 * And a delivery with no `failed_at` was due when it was written, unless `Retry-After` holds it back.
 */
const IS_WRONG = `coalesce(failed_at > horizon, due + 0 > greatest(horizon, not_before))`;

/**
 * Corrects the due times that a fast clock wrote, among one batch of an endpoint's deliveries that are
 * not due yet. A retry keeps the length of its wait, which starts again now. Leases are not touched.
 * The batch is the first after a position, and `next` is the position for the following call, or
 * `null` at the end of the queue.
 */
export const healQueue = sqlFunction<
  [endpoint: number, due: number, delivery: number, now: number],
  { healed: number; next: HealingPosition | null }
>('heal_queue', {
  args: 'after_endpoint int, after_due bigint, after_delivery bigint, at bigint, OUT healed int, OUT next json',
  returns: 'record',
  body: `DECLARE
    horizon bigint := at + ${CLOCK_SLACK_MS};
    head record; wrong bigint[]; last bigint[];
  BEGIN
    healed := 0;
    -- Each turn skips the deliveries of one endpoint that are due, with one probe of the index on
    -- (endpoint, due, delivery).
    LOOP
      SELECT endpoint, due, delivery INTO head FROM tangguh.queue
      WHERE (endpoint, due, delivery) > (after_endpoint, after_due, after_delivery)
      ORDER BY 1, 2, 3 LIMIT 1;
      IF NOT FOUND THEN RETURN; END IF;
      EXIT WHEN head.due > horizon;
      after_endpoint := head.endpoint; after_due := horizon + 1; after_delivery := 0;
    END LOOP;

    SELECT array_agg(delivery) FILTER (WHERE ${IS_WRONG}), max(ARRAY[due, delivery]) INTO wrong, last
    FROM (SELECT * FROM tangguh.queue
          WHERE endpoint = head.endpoint AND (due, delivery) >= (head.due, head.delivery)
          ORDER BY due, delivery LIMIT ${BATCH_SIZE}) batch;
    next := json_build_object('endpoint', head.endpoint,
      'due', coalesce(last[1], head.due), 'delivery', coalesce(last[2], head.delivery));
    IF wrong IS NULL THEN RETURN; END IF;

    ${lockLanes('ARRAY[head.endpoint]')};
    -- The rows are tested again, as they were read before the lock. "due + 0" hides that column from
    -- its index, which leaves the primary key.
    UPDATE tangguh.queue
    SET due = coalesce(due - (failed_at - at), at), not_before = not_before - (failed_at - at),
        failed_at = CASE WHEN failed_at IS NOT NULL THEN at END
    WHERE delivery = ANY (wrong) AND ${IS_WRONG};
    GET DIAGNOSTICS healed = ROW_COUNT;
  END`,
});
