import { columnList, sqlFunction } from '../../platform/database/sql-function.js';
import type { StoredEvent } from '../event-rows.js';
import { READING_COLUMNS } from './reading-columns.js';

const READING = Object.keys(READING_COLUMNS)
  .map((name) => `s.${name}`)
  .join(', ');

/**
 * Locks events against the projector, replays and erasures, and then reads them. The projector moves
 * an event from `work` to `outcomes`, so locking `work` first cannot miss one that is being moved.
 * A resend or a replay moves it back, and so can slip between the two locks. They are then taken again.
 */
export const lockEvents = sqlFunction<[seqs: string[], bodies: boolean, now: number], StoredEvent>(
  'lock_events',
  {
    args: 'seqs bigint[], bodies boolean, at float8',
    returns: `TABLE (seq bigint, source text, event_id text, ${columnList(READING_COLUMNS)},
    resource_source text, changes text, received_mode text, taken_at float8, origin text, notify boolean, erased boolean,
    headers json, body bytea)`,
    body: `DECLARE
    waiting int; projected int;
  BEGIN
    LOOP
      PERFORM FROM tangguh.work WHERE seq = ANY (seqs) ORDER BY seq FOR UPDATE;
      GET DIAGNOSTICS waiting = ROW_COUNT;
      PERFORM FROM tangguh.outcomes WHERE seq = ANY (seqs) ORDER BY seq FOR UPDATE;
      GET DIAGNOSTICS projected = ROW_COUNT;
      EXIT WHEN waiting + projected >= cardinality(seqs)
        OR waiting + projected >= (SELECT count(*) FROM tangguh.event_states WHERE seq = ANY (seqs));
    END LOOP;
    RETURN QUERY
    SELECT e.seq, e.source, e.event_id, ${READING}, s.source, s.changes, e.mode, at, e.origin,
           e.notify, e.erased, e.headers, CASE WHEN bodies THEN e.body END
    FROM tangguh.events e
    -- LATERAL with OFFSET 0 reads each event's state by its seq. A plain join may read all outcomes.
    LEFT JOIN LATERAL (SELECT * FROM tangguh.event_states WHERE seq = e.seq OFFSET 0) s ON true
    WHERE e.seq = ANY (seqs) ORDER BY e.seq;
  END`,
  },
);
