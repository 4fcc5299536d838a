import { sqlFunction } from '../../platform/database/sql-function.js';
import type { WorkItem } from '../event-rows.js';

export const MAX_CLAIM_EVENTS = 500;
export const MAX_CLAIM_BYTES = 8 * 2 ** 20;

/**
 * Locks and returns the oldest due events in a range of `seq`, skipping those that another replica has
 * locked. The byte limit counts only the events before each one, so the first is taken however large.
 */
export const claimWork = sqlFunction<[first: string, last: string, now: string], WorkItem>(
  'claim_work',
  {
    args: 'first_seq bigint, last_seq bigint, at timestamptz',
    returns: 'SETOF tangguh.work',
    body: `BEGIN
    RETURN QUERY
    SELECT (claimed.w).* FROM (
      SELECT w, sum((w).size) OVER (ORDER BY seq) - (w).size AS bytes_before FROM (
        SELECT w, seq FROM tangguh.work w
        WHERE seq BETWEEN first_seq AND last_seq AND (retry_at IS NULL OR retry_at <= at)
        ORDER BY seq LIMIT ${MAX_CLAIM_EVENTS} FOR UPDATE SKIP LOCKED) locked
    ) claimed WHERE bytes_before < ${MAX_CLAIM_BYTES};
  END`,
  },
);
