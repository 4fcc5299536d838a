import { sqlFunction } from '../../../platform/database/sql-function.js';

const MAX_SCANNED = 20_000;
const MAX_FOUND = 100;

export interface ScannedRange {
  seqs: string[];
  /** The `seq` to continue after. Null at the end of the log. */
  last_seq: string | null;
}

/**
 * Scans the next range of the log for events that have no row in `work` or `outcomes`. The `OFFSET`
 * finds the end of the range from the primary key alone. `EXCEPT` reads each side of the range
 * once, where `NOT EXISTS` would probe both tables for every event.
 */
export const eventsWithoutState = sqlFunction<[after: string], ScannedRange>(
  'events_without_state',
  {
    args: 'after bigint, OUT seqs bigint[], OUT last_seq bigint',
    returns: 'record',
    body: `DECLARE
      bound bigint;
    BEGIN
      last_seq := (SELECT seq FROM tangguh.events WHERE seq > after ORDER BY seq OFFSET ${MAX_SCANNED} LIMIT 1);
      bound := coalesce(last_seq, (SELECT max(seq) FROM tangguh.events));
      seqs := ARRAY(
        SELECT seq FROM tangguh.events WHERE seq > after AND seq <= bound
        EXCEPT SELECT seq FROM tangguh.event_states WHERE seq > after AND seq <= bound
        ORDER BY 1 LIMIT ${MAX_FOUND});
      IF cardinality(seqs) = ${MAX_FOUND} THEN last_seq := seqs[${MAX_FOUND}]; END IF;
    END`,
  },
);
