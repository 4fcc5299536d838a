import { DURABLY, routine } from '../../database/routine.js';
import { lockLanes } from './lock-lanes.js';

/**
 * Makes deliveries due now, unless their message was erased. One that had ended starts the schedule
 * again. Only those in one of `statuses` are taken: the caller's choice may be out of date.
 */
export const retryDeliveries = routine<
  [ids: string[], statuses: readonly string[], now: number],
  { retried: number }
>('retry_deliveries', {
  args: 'ids bigint[], statuses text[], at bigint, OUT retried int',
  returns: 'int',
  body: `BEGIN
    PERFORM ${DURABLY};
    ${lockLanes('ARRAY(SELECT DISTINCT endpoint FROM tangguh.deliveries WHERE id = ANY (ids))')};

    WITH revived AS (
      UPDATE tangguh.deliveries d SET status = 'pending'
      WHERE id = ANY (ids) AND status || '' = ANY (statuses)
        AND (SELECT resource IS NOT NULL FROM tangguh.messages WHERE seq = d.message)
      RETURNING *
    )
    INSERT INTO tangguh.queue AS q (delivery, message, due, size, endpoint, attempt_count)
    SELECT id, message, at, (SELECT octet_length(resource) FROM tangguh.messages WHERE seq = message),
           endpoint, attempt_count
    FROM revived
    ON CONFLICT (delivery) DO UPDATE SET due = least(q.due, at), failed_at = NULL, not_before = NULL;
    GET DIAGNOSTICS retried = ROW_COUNT;
  END`,
});
