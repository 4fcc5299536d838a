import {
  columnList,
  nameInBody,
  sqlFunction,
  SYNCHRONOUS_COMMIT,
} from '../../platform/database/sql-function.js';
import { CLOCK_SLACK_MS } from '../../platform/scheduling/time-healer.js';
import type { ClaimRequest, QueuePosition } from '../dispatch/claim-schedule.js';
import { recordAttempts } from './record-attempts.js';

/** A resource above this size counts against the replica's limits on bytes in flight. */
export const LARGE_RESOURCE_BYTES = 16 * 2 ** 10;
/** Under a rate limit, an attempt may start this late without lowering the endpoint's rate. */
const RATE_SLACK_MS = 25;
/**
 * An endpoint with this many failures in a row is limited to `rate` attempts per second, so that it
 * cannot slow the others down.
 */
const FAILING_ENDPOINT = { failures: 1000, rate: 100 };

/** The state of an endpoint after a claim, and what is needed to send to it. */
export interface LaneState {
  endpoint: number;
  /** The first delivery that was not claimed, or `null` if there is none. */
  next: QueuePosition | null;
  /** Why fewer were claimed than requested. `lock` means that another transaction had the lane. */
  limited_by: 'concurrency' | 'rate' | 'lock' | null;
  /** When the rate limit next lets an attempt start, in Unix milliseconds. */
  paced_until: number;
  id: string;
  sealed: string;
  retry_client_errors: boolean;
}

export interface ClaimedDelivery {
  delivery: number;
  attempt: number;
  failures: number;
  size: number;
  /** When the message was written, in Unix milliseconds. */
  created: number;
  event_id: string;
  event_type: string;
  idempotency_key: string | null;
  resource: string;
  context: string | null;
}

/** For each endpoint, the rows of its claimed deliveries come first, and then one with its lane. */
export type ClaimRow = (ClaimedDelivery & { lane: null }) | { lane: LaneState };

type Args = [
  records: string | null,
  requests: string,
  bytes: number,
  keyIds: readonly string[],
  now: number,
  until: number,
];

const REQUEST_COLUMNS: Record<keyof ClaimRequest, string> = {
  endpoint: 'int',
  due: 'bigint',
  delivery: 'bigint',
  count: 'int',
  bytes: 'int',
};

/**
 * Records finished attempts and leases due deliveries, within each endpoint's limits, in one
 * commit. Leases are array entries in the endpoint's lane, so a claim writes one row per endpoint
 * however many deliveries it takes. The commit is synchronous, so that no message is sent which a
 * failover could still undo.
 */
export const claimDeliveries = sqlFunction<Args, ClaimRow>('claim_deliveries', {
  args: 'records jsonb, requests jsonb, bytes_left int, key_ids text[], at bigint, until bigint',
  returns: `TABLE (delivery float8, attempt int, failures int, size int, created float8,
    event_id text, event_type text, idempotency_key text, resource text, context text, lane json)`,
  body: `DECLARE
    request record; e record; l record;
    max_count int; rate int; gap_ms float8; paced float8; limited_by text; taken bigint[];
    row_due bigint; next json;
  BEGIN
    -- PostgreSQL sends the result before it commits. The timeout frees the locks if a frozen
    -- replica stops reading that result.
    PERFORM set_config('tcp_user_timeout', '4000', true);
    PERFORM ${SYNCHRONOUS_COMMIT};
    IF records IS NOT NULL THEN
      PERFORM ${nameInBody(recordAttempts)}(records, at);
    END IF;

    FOR request IN SELECT * FROM jsonb_to_recordset(requests) AS a(${columnList(REQUEST_COLUMNS)}) LOOP
      SELECT id, sealed, retry_client_errors, max_concurrency, rate_limit INTO e
      FROM tangguh.endpoints WHERE seq = request.endpoint AND enabled AND key_id = ANY (key_ids);
      CONTINUE WHEN NOT FOUND;
      SELECT * INTO l FROM tangguh.lanes WHERE endpoint = request.endpoint FOR UPDATE SKIP LOCKED;

      lane := NULL; taken := '{}'; limited_by := NULL; paced := 0; gap_ms := 0; max_count := request.count;
      IF NOT FOUND THEN
        limited_by := 'lock';
        next := json_build_object('due', request.due, 'delivery', request.delivery);
      ELSE
        next := NULL;
        IF e.max_concurrency - cardinality(l.leased) <= max_count THEN
          max_count := greatest(0, e.max_concurrency - cardinality(l.leased));
          limited_by := 'concurrency';
        END IF;
        rate := least(e.rate_limit, CASE WHEN l.failures >= ${FAILING_ENDPOINT.failures} THEN ${FAILING_ENDPOINT.rate} END);
        IF rate IS NOT NULL THEN
          gap_ms := ${1000 + RATE_SLACK_MS}.0 / rate;
          -- A right mark is at most one gap ahead. One that a wrong clock has put further is ignored.
          paced := greatest(at - ${RATE_SLACK_MS},
            CASE WHEN l.paced_until <= at + gap_ms + ${CLOCK_SLACK_MS} THEN l.paced_until END);
          IF floor((at - paced) / gap_ms) + 1 < max_count THEN
            max_count := greatest(0, floor((at - paced) / gap_ms) + 1);
            limited_by := 'rate';
          END IF;
        END IF;

        -- The row comparison starts the scan of the index on (endpoint, due, delivery) at the
        -- requested position, past the entries of deleted rows that are not vacuumed yet. The one
        -- row more than max_count tells where the next claim starts.
        -- OFFSET 0 keeps the subquery from becoming a join that could start from messages. Each
        -- queue row looks up its message by primary key, so the rows also stay in the queue's
        -- order.
        FOR row_due, delivery, attempt, failures, size, created, event_id, event_type,
            idempotency_key, resource, context IN
          SELECT q.due, q.delivery, q.attempt_count + 1, q.failures, q.size,
                 date_part('epoch', m.created_at) * 1000, m.event_id, m.event_type,
                 m.idempotency_key, m.resource, m.context
          FROM (SELECT * FROM tangguh.queue
                WHERE endpoint = request.endpoint AND (due, delivery) >= (request.due, request.delivery)
                  AND delivery <> ALL (l.leased)
                ORDER BY due, delivery LIMIT max_count + 1) q,
          LATERAL (SELECT * FROM tangguh.messages WHERE seq = q.message OFFSET 0) m
        LOOP
          IF size > ${LARGE_RESOURCE_BYTES} THEN
            IF least(request.bytes, bytes_left) <= 0 THEN
              max_count := cardinality(taken);
              limited_by := 'concurrency';
            ELSIF cardinality(taken) < max_count AND row_due <= at THEN
              request.bytes := request.bytes - size;
              bytes_left := bytes_left - size;
            END IF;
          END IF;
          IF cardinality(taken) = max_count OR row_due > at THEN
            next := json_build_object('due', row_due, 'delivery', delivery::bigint);
            EXIT;
          END IF;
          taken := taken || delivery::bigint;
          RETURN NEXT;
        END LOOP;

        IF cardinality(taken) < max_count THEN limited_by := NULL; END IF;
        IF taken <> '{}' THEN
          paced := paced + gap_ms * cardinality(taken);
          UPDATE tangguh.lanes SET leased = leased || taken, paced_until = paced,
            leased_until = leased_until || array_fill(until, ARRAY[cardinality(taken)])
          WHERE endpoint = request.endpoint;
        END IF;
      END IF;

      resource := NULL; context := NULL;
      lane := json_build_object('endpoint', request.endpoint, 'next', next, 'limited_by', limited_by,
        'paced_until', paced, 'id', e.id, 'sealed', e.sealed,
        'retry_client_errors', e.retry_client_errors);
      RETURN NEXT;
    END LOOP;
  END`,
});
