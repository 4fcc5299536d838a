import {
  columnList,
  nameInBody,
  sqlFunction,
  SYNCHRONOUS_COMMIT,
} from '../../platform/database/sql-function.js';
import type { Ask, Position } from '../dispatch/agenda.js';
import { recordAttempts } from './record-attempts.js';

/** A larger resource is claimed only while there is room for its bytes. */
export const SMALL_BYTES = 16 * 2 ** 10;
/** How late a paced attempt may start and still not lose its turn, in milliseconds. */
const SLACK = 25;
/** An endpoint that has failed this often in a row is paced, so that it takes little from the others. */
const BROKEN = { failures: 1000, rate: 100 };

/** An endpoint after a claim. */
export interface Lane {
  endpoint: number;
  /** Where its queue goes on, unless it is empty. */
  next: Position | null;
  /** Set when a limit or another replica held the claim back. */
  held: 'concurrency' | 'rate' | 'lock' | null;
  paced_until: number;
  id: string;
  sealed: string;
  retry_client_errors: boolean;
}

export interface Claimed {
  delivery: number;
  attempt: number;
  failures: number;
  size: number;
  /** Unix milliseconds. */
  created: number;
  event_id: string;
  event_type: string;
  idempotency_key: string | null;
  resource: string;
}

/** Each endpoint's deliveries come first, and then its lane. */
export type ClaimRow = (Claimed & { lane: null }) | { lane: Lane };

type Args = [
  outcomes: string | null,
  asks: string,
  bytes: number,
  keyIds: readonly string[],
  now: number,
  until: number,
];

const ASK: Record<keyof Ask, string> = {
  endpoint: 'int',
  due: 'bigint',
  delivery: 'bigint',
  count: 'int',
  bytes: 'int',
};

/**
 * Records outcomes and leases due deliveries, within each endpoint's limits, in one commit. A lease is
 * an entry in the endpoint's lane, so a claim writes one row for an endpoint however many it takes.
 * The commit is synchronous, so that no message is sent which a failover could still undo.
 */
export const claimDeliveries = sqlFunction<Args, ClaimRow>('claim_deliveries', {
  args: 'outcomes jsonb, asks jsonb, bytes_left int, key_ids text[], at bigint, until bigint',
  returns: `TABLE (delivery float8, attempt int, failures int, size int, created float8,
    event_id text, event_type text, idempotency_key text, resource text, lane json)`,
  body: `DECLARE
    ask record; e record; l record;
    most int; rate int; gap float8; paced float8; held text; taken bigint[];
    its_due bigint; next json;
  BEGIN
    -- The rows are sent before the commit, so a replica that stops reading must not keep its locks.
    PERFORM set_config('tcp_user_timeout', '4000', true);
    PERFORM ${SYNCHRONOUS_COMMIT};
    IF outcomes IS NOT NULL THEN
      PERFORM ${nameInBody(recordAttempts)}(outcomes, at);
    END IF;

    FOR ask IN SELECT * FROM jsonb_to_recordset(asks) AS a(${columnList(ASK)}) LOOP
      SELECT id, sealed, retry_client_errors, max_concurrency, rate_limit INTO e
      FROM tangguh.endpoints WHERE seq = ask.endpoint AND enabled AND key_id = ANY (key_ids);
      CONTINUE WHEN NOT FOUND;
      SELECT * INTO l FROM tangguh.lanes WHERE endpoint = ask.endpoint FOR UPDATE SKIP LOCKED;

      lane := NULL; taken := '{}'; held := NULL; paced := 0; gap := 0; most := ask.count;
      IF NOT FOUND THEN
        held := 'lock';
        next := json_build_object('due', ask.due, 'delivery', ask.delivery);
      ELSE
        next := NULL;
        IF e.max_concurrency - cardinality(l.leased) <= most THEN
          most := greatest(0, e.max_concurrency - cardinality(l.leased));
          held := 'concurrency';
        END IF;
        rate := least(e.rate_limit, CASE WHEN l.failures >= ${BROKEN.failures} THEN ${BROKEN.rate} END);
        IF rate IS NOT NULL THEN
          gap := ${1000 + SLACK}.0 / rate;
          paced := greatest(l.paced_until, at - ${SLACK});
          IF floor((at - paced) / gap) + 1 < most THEN
            most := greatest(0, floor((at - paced) / gap) + 1);
            held := 'rate';
          END IF;
        END IF;

        FOR its_due, delivery, attempt, failures, size, created, event_id, event_type,
            idempotency_key, resource IN
          SELECT q.due, q.delivery, q.attempt_count + 1, q.failures, q.size,
                 date_part('epoch', m.created_at) * 1000, m.event_id, m.event_type,
                 m.idempotency_key, m.resource
          FROM (SELECT * FROM tangguh.queue
                WHERE endpoint = ask.endpoint AND (due, delivery) >= (ask.due, ask.delivery)
                  AND delivery <> ALL (l.leased)
                ORDER BY due, delivery LIMIT most + 1) q,
          LATERAL (SELECT * FROM tangguh.messages WHERE seq = q.message OFFSET 0) m
        LOOP
          IF size > ${SMALL_BYTES} THEN
            IF least(ask.bytes, bytes_left) <= 0 THEN
              most := cardinality(taken);
              held := 'concurrency';
            ELSIF cardinality(taken) < most AND its_due <= at THEN
              ask.bytes := ask.bytes - size;
              bytes_left := bytes_left - size;
            END IF;
          END IF;
          IF cardinality(taken) = most OR its_due > at THEN
            next := json_build_object('due', its_due, 'delivery', delivery::bigint);
            EXIT;
          END IF;
          taken := taken || delivery::bigint;
          RETURN NEXT;
        END LOOP;

        IF cardinality(taken) < most THEN held := NULL; END IF;
        IF taken <> '{}' THEN
          paced := paced + gap * cardinality(taken);
          UPDATE tangguh.lanes SET leased = leased || taken, paced_until = paced,
            leased_until = leased_until || array_fill(until, ARRAY[cardinality(taken)])
          WHERE endpoint = ask.endpoint;
        END IF;
      END IF;

      resource := NULL;
      lane := json_build_object('endpoint', ask.endpoint, 'next', next, 'held', held,
        'paced_until', paced, 'id', e.id, 'sealed', e.sealed,
        'retry_client_errors', e.retry_client_errors);
      RETURN NEXT;
    END LOOP;
  END`,
});
