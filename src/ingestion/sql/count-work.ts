import { sqlFunction } from '../../platform/database/sql-function.js';
import type { Instant } from '../../platform/values/instant.js';
import type { EventStatus } from '../event-status.js';

export interface WorkCount {
  /** The status that these events show while they wait. */
  status: EventStatus;
  n: number;
  /** When the oldest of them arrived, leaving out those that are being replayed. */
  since: Instant | null;
}

/** Counts the events that wait for the projector, by status. */
export const countWork = sqlFunction<[], WorkCount>('count_work', {
  args: '',
  returns: 'TABLE (status text, n int, since timestamptz)',
  body: `BEGIN
    -- "seq > 0" is always true. It makes this an index scan, which skips the empty pages that a past
    -- backlog has left in the table.
    RETURN QUERY
    SELECT coalesce(status, 'pending'), count(*)::int, min(received_at) FILTER (WHERE fresh)
    FROM tangguh.work WHERE seq > 0 GROUP BY 1;
  END`,
});
