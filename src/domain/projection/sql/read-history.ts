import { PROJECTED_STATUSES } from '../../../ingestion/event-status.js';
import { sqlFunction } from '../../../platform/database/sql-function.js';
import type { ResourceKey } from '../../kinds/resource.js';
import { EVENT_FACTS } from './event-facts.js';

const MAX_EVENTS_PER_KEY = 2000;
const MAX_BYTES_PER_CALL = 4 * 2 ** 20;

export interface HistoryKey extends ResourceKey {
  /** The `seq` of the last event that has been read. */
  after?: string;
  /** Only these events are read. */
  basis?: string[];
}

export interface HistoryPage extends ResourceKey {
  /** The JSON of an `EventFacts[]`, in the order of arrival. */
  events: string | null;
  /** Another page may follow. */
  more: boolean;
}

/** PL/pgSQL that reads the next page of the key `k` from some rows of `outcomes`. */
const readPage = (outcomes: string): string => `
  SELECT k.kind, k.source, k.id, ${EVENT_FACTS}, count(*) = ${MAX_EVENTS_PER_KEY}
  INTO kind, source, id, events, more FROM (
    -- The size of a stored value is known without reading it.
    SELECT *, sum(octet_length(facts)) OVER (ROWS UNBOUNDED PRECEDING) - octet_length(facts) AS before
    FROM (
      SELECT * FROM ${outcomes}
      -- An order's key has an empty source, and matches the events of every source.
      WHERE resource_id = k.id AND kind = k.kind AND k.source IN (source, '')
        -- "|| ''" hides status from its index, which has the same sort order but holds every event.
        AND status || '' IN ${PROJECTED_STATUSES}
        AND (received_at, seq) > (CASE WHEN k.after IS NULL THEN '-infinity'
              ELSE (SELECT received_at FROM tangguh.events WHERE seq = k.after) END,
              coalesce(k.after, 0))
      ORDER BY received_at, seq LIMIT ${MAX_EVENTS_PER_KEY}) page) o
  WHERE before < room;`;

/** Reads the next page of each resource's projected events. It stops at the key that fills its answer. */
export const readHistory = sqlFunction<[keys: string], HistoryPage>('read_history', {
  args: 'keys jsonb',
  returns: 'TABLE (kind text, source text, id text, events text, more boolean)',
  body: `DECLARE
    k record;
    room bigint := ${MAX_BYTES_PER_CALL};
  BEGIN
    FOR k IN SELECT * FROM jsonb_to_recordset(keys) AS j(kind text, source text, id text, after bigint, basis bigint[])
    LOOP
      IF k.basis IS NULL THEN
        ${readPage('tangguh.outcomes')}
      ELSE
        -- OFFSET 0 reads the basis by primary key, and so leaves the rest of the history unread.
        ${readPage('(SELECT * FROM tangguh.outcomes WHERE seq = ANY (k.basis) OFFSET 0) basis')}
      END IF;
      room := room - coalesce(octet_length(events), 0);
      more := more OR room <= 0;
      RETURN NEXT;
      EXIT WHEN room <= 0;
    END LOOP;
  END`,
});
