import { PROJECTED_STATUSES } from '../../../ingestion/event-status.js';
import { sqlFunction } from '../../../platform/database/sql-function.js';
import type { ResourceKey } from '../../kinds/resource.js';
import { EVENT_FACTS } from './event-facts.js';

export const HISTORY_PAGE = 2000;

export interface HistoryPage extends ResourceKey {
  /** The JSON of an `EventFacts[]`, in the order of arrival. */
  events: string | null;
}

/** A page of the projected events of each resource: the first, or that `after` a `seq`. */
export const readHistory = sqlFunction<[keys: string], HistoryPage>('read_history', {
  args: 'keys jsonb',
  returns: 'TABLE (kind text, source text, id text, events text)',
  body: `BEGIN
    RETURN QUERY
    SELECT k.kind, k.source, k.id, (
      SELECT ${EVENT_FACTS} FROM (
        SELECT * FROM tangguh.outcomes
        WHERE resource_id = k.id AND kind = k.kind AND k.source IN (source, '')
          AND status || '' IN ${PROJECTED_STATUSES}
          AND (received_at, seq) > (CASE WHEN k.after IS NULL THEN '-infinity'
                ELSE (SELECT received_at FROM tangguh.events WHERE seq = k.after) END,
                coalesce(k.after, 0))
        ORDER BY received_at, seq LIMIT ${HISTORY_PAGE}) o
    )
    FROM jsonb_to_recordset(keys) AS k(kind text, source text, id text, after bigint);
  END`,
});
