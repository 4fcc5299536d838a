import { PROJECTED_STATUSES } from '../../../ingestion/event-status.js';
import { sqlFunction } from '../../../platform/database/sql-function.js';
import type { ResourceKey } from '../../kinds/resource.js';
import { EVENT_FACTS } from './event-facts.js';

export const HISTORY_PAGE = 2000;

export interface HistoryPage extends ResourceKey {
  /** The JSON of an `EventFacts[]`, in the order of arrival. */
  events: string | null;
}

/**
 * Reads one page of each resource's projected events. A key with `after` gets the page that follows the
 * event with that `seq`, and any other key gets its first page.
 */
export const readHistory = sqlFunction<[keys: string], HistoryPage>('read_history', {
  args: 'keys jsonb',
  returns: 'TABLE (kind text, source text, id text, events text)',
  body: `BEGIN
    RETURN QUERY
    SELECT k.kind, k.source, k.id, (
      SELECT ${EVENT_FACTS} FROM (
        SELECT * FROM tangguh.outcomes
        -- An order's key has an empty source, and matches the events of every source.
        WHERE resource_id = k.id AND kind = k.kind AND k.source IN (source, '')
          -- "|| ''" hides status from its index, which has the same sort order but holds every event.
          AND status || '' IN ${PROJECTED_STATUSES}
          AND (received_at, seq) > (CASE WHEN k.after IS NULL THEN '-infinity'
                ELSE (SELECT received_at FROM tangguh.events WHERE seq = k.after) END,
                coalesce(k.after, 0))
        ORDER BY received_at, seq LIMIT ${HISTORY_PAGE}) o
    )
    FROM jsonb_to_recordset(keys) AS k(kind text, source text, id text, after bigint);
  END`,
});
