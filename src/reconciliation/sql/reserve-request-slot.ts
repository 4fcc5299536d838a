import { sqlFunction } from '../../platform/database/sql-function.js';
import type { Instant } from '../../platform/values/instant.js';

/**
 * Reserves the next free time for a request to a source's provider. The row is locked meanwhile, so
 * all replicas together keep to one rate.
 */
export const reserveRequestSlot = sqlFunction<
  [source: string, now: Date, gapMs: number],
  { send_at: Instant; paused_until: Instant | null }
>('reserve_request_slot', {
  args: 'name text, at timestamptz, gap_ms int',
  returns: 'TABLE (send_at timestamptz, paused_until timestamptz)',
  body: `DECLARE
    gap interval := gap_ms * interval '1 ms';
  BEGIN
    RETURN QUERY
    INSERT INTO tangguh.api_turns AS t (source, next_at) VALUES (name, at + gap)
    ON CONFLICT (source) DO UPDATE SET next_at = greatest(t.next_at, at) + gap
    RETURNING t.next_at - gap, t.paused_until;
  END`,
});
