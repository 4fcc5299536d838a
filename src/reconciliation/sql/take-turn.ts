import { sqlFunction } from '../../platform/database/sql-function.js';
import type { Instant } from '../../platform/values/instant.js';

/** Books the next free moment to call a source's provider, so that all replicas share one rate. */
export const takeTurn = sqlFunction<
  [source: string, now: Date, gapMs: number],
  { turn: Instant; paused_until: Instant | null }
>('take_turn', {
  args: 'name text, at timestamptz, gap_ms int',
  returns: 'TABLE (turn timestamptz, paused_until timestamptz)',
  body: `DECLARE
    gap interval := gap_ms * interval '1 ms';
  BEGIN
    RETURN QUERY
    INSERT INTO tangguh.api_turns AS t (source, next_at) VALUES (name, at + gap)
    ON CONFLICT (source) DO UPDATE SET next_at = greatest(t.next_at, at) + gap
    RETURNING t.next_at - gap, t.paused_until;
  END`,
});
