import { sqlFunction } from '../../platform/database/sql-function.js';
import type { QueuePosition } from '../dispatch/claim-schedule.js';
import { MAX_LEASE_MS } from '../dispatch/lease-expiry.js';
import type { Lease } from './record-attempts.js';

/** The pending delivery of one endpoint that is due first. */
export interface QueueHead extends QueuePosition {
  endpoint: number;
  enabled: boolean;
  /** The endpoint was deleted or has recovered, so `QueueMaintenance` has work to do. */
  needs_maintenance: boolean;
  /** The leases that ran out before their attempt was recorded, or that end impossibly late. */
  suspects: Lease[] | null;
}

/** Finds every endpoint that has a pending delivery, and the head of its queue. */
export const readQueueHeads = sqlFunction<[now: number], QueueHead>('read_queue_heads', {
  args: 'at bigint',
  returns: `TABLE (endpoint int, due float8, delivery float8, enabled boolean, needs_maintenance boolean,
    suspects json)`,
  body: `DECLARE
    latest bigint := at + ${MAX_LEASE_MS};
  BEGIN
    RETURN QUERY
    -- The recursion jumps from one endpoint to the next in the index on (endpoint, due, delivery),
    -- so it reads one entry per endpoint. DISTINCT ON would read the whole queue.
    WITH RECURSIVE head AS (
      (SELECT endpoint, due, delivery FROM tangguh.queue ORDER BY 1, 2, 3 LIMIT 1)
      UNION ALL
      SELECT next.* FROM head, LATERAL (
        SELECT endpoint, due, delivery FROM tangguh.queue WHERE endpoint > head.endpoint
        ORDER BY 1, 2, 3 LIMIT 1) next
    )
    SELECT h.endpoint, h.due::float8, h.delivery::float8, e.enabled,
      e.deleted OR l.revived_at IS NOT NULL,
      CASE WHEN at > ANY (l.leased_until) OR latest < ANY (l.leased_until) THEN (
        SELECT json_agg(json_build_object('endpoint', h.endpoint, 'delivery', lease.delivery,
          'until', until, 'attempt', coalesce((
            SELECT attempt_count + 1 FROM tangguh.queue WHERE delivery = lease.delivery), 0)))
        FROM unnest(l.leased, l.leased_until) AS lease(delivery, until) WHERE until NOT BETWEEN at AND latest) END
    FROM head h,
    -- OFFSET 0 makes these two lookups by primary key for each head. A join could scan all
    -- endpoints and lanes, including those with nothing pending.
    LATERAL (SELECT * FROM tangguh.endpoints WHERE seq = h.endpoint OFFSET 0) e,
    LATERAL (SELECT * FROM tangguh.lanes WHERE endpoint = h.endpoint OFFSET 0) l;
  END`,
});
