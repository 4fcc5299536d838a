import { sqlFunction } from '../../platform/database/sql-function.js';

/** Adds request counts to their minute, and keeps the latest rejections of each source and reason. */
export const recordTraffic = sqlFunction<
  [counts: string, rejections: string, now: string, keep: number]
>('record_traffic', {
  args: 'counts jsonb, rejected jsonb, at timestamptz, keep int',
  returns: 'void',
  body: `BEGIN
      -- Both upserts sort their rows, so that two replicas wait for each other instead of deadlocking.
      INSERT INTO tangguh.traffic AS t
      SELECT date_trunc('minute', at), source, reason, requests
      FROM jsonb_to_recordset(counts) AS c(source text, reason text, requests int) ORDER BY 2, 3
      ON CONFLICT (minute, source, reason) DO UPDATE SET requests = t.requests + excluded.requests;

      INSERT INTO tangguh.last_arrivals AS l
      SELECT source, timestamptz 'epoch' + max(last_ms) * interval '1 ms'
      FROM jsonb_to_recordset(counts) AS c(source text, last_ms bigint)
      WHERE last_ms IS NOT NULL GROUP BY source ORDER BY source
      ON CONFLICT (source) DO UPDATE SET received_at = greatest(l.received_at, excluded.received_at);

      IF rejected = '[]' THEN RETURN; END IF;
      INSERT INTO tangguh.rejections (received_at, source, reason, status_code, details, request_id, address)
      SELECT received_at, source, reason, status_code, details, request_id, address
      FROM jsonb_populate_recordset(NULL::tangguh.rejections, rejected) ORDER BY received_at;

      -- SKIP LOCKED leaves out the rows that another replica is deleting. It needs a query level of its
      -- own, because FOR UPDATE cannot go with a window function. "= ANY" ranks the rows once, where a
      -- join might rank them again for each row.
      DELETE FROM tangguh.rejections WHERE id = ANY (ARRAY(
        SELECT id FROM tangguh.rejections WHERE id = ANY (ARRAY(
          SELECT id FROM (
            SELECT id, row_number() OVER (PARTITION BY source, reason ORDER BY id DESC) AS place
            FROM tangguh.rejections) ranked WHERE place > keep))
        FOR UPDATE SKIP LOCKED));
    END`,
});
