import { sqlFunction, SYNCHRONOUS_COMMIT } from '../../platform/database/sql-function.js';
import { lockLanes } from './lock-lanes.js';

/**
 * Makes deliveries due now, unless their message was erased. One that had ended starts the schedule
 * again. Only those in one of `statuses` are taken: the caller's choice may be out of date.
 */
export const retryDeliveries = sqlFunction<
  [ids: string[], statuses: readonly string[], now: number],
  { retried: number }
>('retry_deliveries', {
  args: 'ids bigint[], statuses text[], at bigint, OUT retried int',
  returns: 'int',
  body: `BEGIN
    PERFORM ${SYNCHRONOUS_COMMIT};
    ${lockLanes('ARRAY(SELECT DISTINCT endpoint FROM tangguh.deliveries WHERE id = ANY (ids))')};

    WITH chosen AS (
      SELECT d.*, m.size FROM unnest(ids) AS given(id),
      LATERAL (SELECT * FROM tangguh.deliveries WHERE id = given.id OFFSET 0) d,
      LATERAL (SELECT octet_length(resource) AS size FROM tangguh.messages WHERE seq = d.message OFFSET 0) m
      WHERE status = ANY (statuses) AND size IS NOT NULL
    ), rescheduled AS (
      UPDATE tangguh.queue SET due = at, failed_at = NULL, not_before = NULL
      WHERE delivery = ANY (ARRAY(SELECT id FROM chosen WHERE status = 'pending')) AND due + 0 > at
    ), reopened AS (
      UPDATE tangguh.deliveries SET status = 'pending'
      WHERE id = ANY (ARRAY(SELECT id FROM chosen WHERE status <> 'pending'))
      RETURNING id
    ), queued AS (
      INSERT INTO tangguh.queue (delivery, message, due, size, endpoint, attempt_count)
      SELECT id, message, at, size, endpoint, attempt_count FROM chosen
      WHERE id = ANY (ARRAY(SELECT id FROM reopened))
    )
    SELECT count(*) INTO retried FROM chosen;
  END`,
});
