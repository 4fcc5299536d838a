import {
  columnList,
  sqlFunction,
  SYNCHRONOUS_COMMIT,
} from '../../platform/database/sql-function.js';
import type { SendResult } from '../dispatch/send-result.js';
import type { RetryDecision } from '../dispatch/retry-policy.js';
import { lockLanes } from './lock-lanes.js';

/** The right to make one attempt, until a time. */
export interface Lease {
  endpoint: number;
  delivery: number;
  attempt: number;
  until: number;
}

/** What came of a lease. Times are Unix milliseconds. */
export interface AttemptRecord extends Lease, Partial<SendResult>, RetryDecision {
  started: number;
  /** When its message was made. After a failover that lost commits, the id may be another's. */
  created?: number;
}

const COLUMNS = {
  endpoint: 'int',
  delivery: 'bigint',
  attempt: 'int',
  until: 'bigint',
  started: 'bigint',
  created: 'float8',
  duration_ms: 'int',
  request_id: 'uuid',
  status_code: 'smallint',
  error: 'text',
  response: 'text',
  status: 'text',
  failed: 'boolean',
  due: 'bigint',
  not_before: 'bigint',
  gone: 'boolean',
};

/** A success after this many failures in a row makes all that waits for the endpoint due. */
const FAILURES_BEFORE_RECOVERY = 10;

/**
 * Records outcomes and ends their leases. One whose attempt already
 * has an outcome changes nothing: its worker outlived the lease, or is repeating a commit.
 */
export const recordAttempts = sqlFunction<[records: string, now: number]>('record_attempts', {
  args: 'records jsonb, at bigint',
  returns: 'void',
  body: `BEGIN
    PERFORM ${SYNCHRONOUS_COMMIT};
    ${lockLanes('ARRAY(SELECT DISTINCT endpoint FROM jsonb_to_recordset(records) AS o(endpoint int))')};

    -- Rows are found one by one and then named by ctid, which the lanes' locks keep valid. Given a
    -- join, the planner reads the whole queue if that was empty when it was last analyzed.
    WITH given AS MATERIALIZED (
      SELECT *
      FROM jsonb_to_recordset(records) AS o(${columnList(COLUMNS)})
    ), accepted AS MATERIALIZED (
      SELECT DISTINCT ON (g.delivery) g.*, q.ctid AS queue_ctid, d.ctid AS delivery_ctid FROM given g,
      LATERAL (SELECT ctid, attempt_count FROM tangguh.queue WHERE delivery = g.delivery OFFSET 0) q,
      LATERAL (SELECT ctid, created_at FROM tangguh.deliveries WHERE id = g.delivery OFFSET 0) d
      WHERE q.attempt_count = g.attempt - 1
        AND (abs(g.created - date_part('epoch', d.created_at) * 1000) < 1) IS NOT FALSE
    ), dequeued AS (
      DELETE FROM tangguh.queue
      WHERE ctid = ANY (ARRAY(SELECT queue_ctid FROM accepted WHERE status <> 'pending'))
    ), rescheduled AS (
      UPDATE tangguh.queue q
      SET attempt_count = a.attempt, failures = q.failures + a.failed::int, failed_at = at,
          due = a.due, not_before = a.not_before
      FROM accepted a WHERE q.ctid = a.queue_ctid AND a.status = 'pending'
    ), counted AS (
      UPDATE tangguh.deliveries d SET status = a.status, attempt_count = a.attempt
      FROM accepted a WHERE d.ctid = a.delivery_ctid
    ), recorded AS (
      INSERT INTO tangguh.attempts (delivery, started_at, number, duration_ms, status_code,
        request_id, error, response)
      SELECT delivery, timestamptz 'epoch' + started * interval '1 ms', attempt, duration_ms,
        status_code, request_id, error, response
      FROM accepted
    ), disabled AS (
      UPDATE tangguh.endpoints SET enabled = false, disabled_reason = 'it answered 410 Gone'
      WHERE seq = ANY (ARRAY(SELECT endpoint FROM accepted WHERE gone)) AND enabled
    )
    UPDATE tangguh.lanes l
    SET (leased, leased_until) = (
          SELECT coalesce(array_agg(delivery), '{}'), coalesce(array_agg(until), '{}')
          FROM unnest(l.leased, l.leased_until) AS lease(delivery, until)
          WHERE g.untils[array_position(g.deliveries, delivery)] IS DISTINCT FROM until),
        failures = CASE WHEN g.success IS NULL THEN l.failures + g.failures ELSE 0 END,
        revived_at = CASE WHEN g.success IS NOT NULL AND l.failures + g.success - 1 >= ${FAILURES_BEFORE_RECOVERY}
          THEN at ELSE l.revived_at END
    FROM (
      SELECT endpoint, array_agg(delivery) AS deliveries, array_agg(until) AS untils,
             count(*) FILTER (WHERE failed) AS failures,
             array_position(array_agg(status), 'delivered') AS success
      FROM given GROUP BY endpoint) g
    WHERE l.ctid = (SELECT ctid FROM tangguh.lanes WHERE endpoint = g.endpoint);
  END`,
});
