import {
  columnList,
  sqlFunction,
  SYNCHRONOUS_COMMIT,
} from '../../platform/database/sql-function.js';
import type { RetryDecision } from '../dispatch/retry-policy.js';
import type { SendResult } from '../dispatch/send-result.js';
import { lockLanes } from './lock-lanes.js';

/** A replica's exclusive right to make one attempt. It expires at `until`, in Unix milliseconds. */
export interface Lease {
  endpoint: number;
  delivery: number;
  attempt: number;
  until: number;
}

/** A finished attempt, as `recordAttempts` stores it. Times are Unix milliseconds. */
export interface AttemptRecord extends Lease, Partial<SendResult>, RetryDecision {
  started: number;
  /**
   * When the message was written. After a failover that lost commits, the delivery's id may have
   * been given to another delivery, and this time tells the two apart.
   */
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

/** A success after this many failures in a row makes all the endpoint's waiting retries due. */
const FAILURES_BEFORE_RECOVERY = 10;

/**
 * Records finished attempts and ends their leases. An attempt that is already recorded is ignored.
 * That happens when a replica outlives its lease, or repeats a commit that it did not see succeed.
 */
export const recordAttempts = sqlFunction<[records: string, now: number]>('record_attempts', {
  args: 'records jsonb, at bigint',
  returns: 'void',
  body: `BEGIN
    PERFORM ${SYNCHRONOUS_COMMIT};
    ${lockLanes('ARRAY(SELECT DISTINCT endpoint FROM jsonb_to_recordset(records) AS o(endpoint int))')};

    -- MATERIALIZED has the JSON parsed once, and the rows looked up once, for all the steps that
    -- read them.
    -- OFFSET 0 makes each lookup one probe of a primary key. Given a plain join, the planner reads
    -- the whole queue if the queue was empty when it was last analyzed.
    -- The writes then address those rows by ctid, which needs no second index lookup. The locks on
    -- the lanes keep others from moving the rows in between.
    WITH given AS MATERIALIZED (
      SELECT *
      FROM jsonb_to_recordset(records) AS o(${columnList(COLUMNS)})
    ), accepted AS MATERIALIZED (
      SELECT DISTINCT ON (g.delivery) g.*, q.ctid AS queue_ctid, d.ctid AS delivery_ctid FROM given g,
      -- BETWEEN with ORDER BY forces the primary key. With "=", PostgreSQL drops the ORDER BY, and a
      -- plan made for an empty queue searches the whole index on endpoint for each delivery.
      LATERAL (SELECT ctid, attempt_count FROM tangguh.queue
               WHERE delivery BETWEEN g.delivery AND g.delivery ORDER BY delivery LIMIT 1) q,
      LATERAL (SELECT ctid, created_at FROM tangguh.deliveries WHERE id = g.delivery OFFSET 0) d
      WHERE q.attempt_count = g.attempt - 1
        AND (abs(g.created - date_part('epoch', d.created_at) * 1000) < 1) IS NOT FALSE
    ), dequeued AS (
      -- = ANY fetches just these ctids, where a join could scan the queue.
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
      -- = ANY is a lookup by primary key, and reads nothing when no endpoint answered 410.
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
    -- A join on endpoint could scan all lanes. The subquery finds each lane by primary key, and
    -- ctid leaves the planner no other way to reach it.
    WHERE l.ctid = (SELECT ctid FROM tangguh.lanes WHERE endpoint = g.endpoint);
  END`,
});
