import { sqlFunction } from '../../platform/database/sql-function.js';
import type { EventStatus } from '../event-status.js';

/** The events that wait for the projector, by the status they show meanwhile. */
export const waitingEvents = sqlFunction<[], { status: EventStatus; n: number; since: string }>(
  'waiting_events',
  {
    args: '',
    returns: 'TABLE (status text, n int, since timestamptz)',
    body: `BEGIN
      RETURN QUERY
      SELECT coalesce(status, 'pending'), count(*)::int, min(received_at) FILTER (WHERE fresh)
      FROM tangguh.work WHERE seq > 0 GROUP BY 1;
    END`,
  },
);
