import { sqlFunction } from '../../platform/database/sql-function.js';
import type { QueuePosition } from '../dispatch/claim-schedule.js';
import type { Lease } from './record-attempts.js';

/** The head of one endpoint's queue. */
export interface QueueHead extends QueuePosition {
  endpoint: number;
  enabled: boolean;
  /** It was deleted or has come back to life, so its queue needs tidying. */
  needs_maintenance: boolean;
  expired: Lease[] | null;
}

/** Finds every endpoint that has a pending delivery, with one step in the index for each. */
export const readQueueHeads = sqlFunction<[now: number], QueueHead>('read_queue_heads', {
  args: 'at bigint',
  returns: `TABLE (endpoint int, due float8, delivery float8, enabled boolean, needs_maintenance boolean,
    expired json)`,
  body: `BEGIN
    RETURN QUERY
    WITH RECURSIVE head AS (
      (SELECT endpoint, due, delivery FROM tangguh.queue ORDER BY 1, 2, 3 LIMIT 1)
      UNION ALL
      SELECT next.* FROM head, LATERAL (
        SELECT endpoint, due, delivery FROM tangguh.queue WHERE endpoint > head.endpoint
        ORDER BY 1, 2, 3 LIMIT 1) next
    )
    SELECT h.endpoint, h.due::float8, h.delivery::float8, e.enabled,
      e.deleted OR l.revived_at IS NOT NULL,
      CASE WHEN at > ANY (l.leased_until) THEN (
        SELECT json_agg(json_build_object('endpoint', h.endpoint, 'delivery', lease.delivery,
          'until', until, 'attempt', coalesce((
            SELECT attempt_count + 1 FROM tangguh.queue WHERE delivery = lease.delivery), 0)))
        FROM unnest(l.leased, l.leased_until) AS lease(delivery, until) WHERE at > until) END
    FROM head h,
    LATERAL (SELECT * FROM tangguh.endpoints WHERE seq = h.endpoint OFFSET 0) e,
    LATERAL (SELECT * FROM tangguh.lanes WHERE endpoint = h.endpoint OFFSET 0) l;
  END`,
});
