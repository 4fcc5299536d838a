import { sqlFunction } from '../../../platform/database/sql-function.js';

const WINDOW = 20_000;
const MAX_UNREAD = 100;

export interface Stretch {
  seqs: string[];
  /** Where to go on. Null at the end of the log. */
  last_seq: string | null;
}

/** Looks through a stretch of the log for events whose row in `work` or `outcomes` is gone. */
export const unreadEvents = sqlFunction<[after: string], Stretch>('unread_events', {
  args: 'after bigint, OUT seqs bigint[], OUT last_seq bigint',
  returns: 'record',
  body: `DECLARE
      bound bigint;
    BEGIN
      last_seq := (SELECT seq FROM tangguh.events WHERE seq > after ORDER BY seq OFFSET ${WINDOW} LIMIT 1);
      bound := coalesce(last_seq, (SELECT max(seq) FROM tangguh.events));
      seqs := ARRAY(
        SELECT seq FROM tangguh.events WHERE seq > after AND seq <= bound
        EXCEPT SELECT seq FROM tangguh.event_states WHERE seq > after AND seq <= bound
        ORDER BY 1 LIMIT ${MAX_UNREAD});
      IF cardinality(seqs) = ${MAX_UNREAD} THEN last_seq := seqs[${MAX_UNREAD}]; END IF;
    END`,
});
