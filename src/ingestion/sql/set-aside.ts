import { sqlFunction } from '../../platform/database/sql-function.js';
import { LARGE_FACTS_BYTES, type SideTrack } from '../event-rows.js';

/** One call looks this far along the queue. Events beyond that follow when they are claimed. */
const MAX_SCANNED = 10_000;

/**
 * Moves the events of some subjects, from `first` on, to a side track. None leaves the slow track. Events with
 * large facts go there too, so that they need not be claimed to find that out.
 */
export const setAside = sqlFunction<[track: SideTrack, subjects: string[], first: string]>(
  'set_aside',
  {
    args: 'to_track text, subjects text[], first_seq bigint',
    returns: 'void',
    body: `BEGIN
    UPDATE tangguh.work SET track = to_track WHERE ctid = ANY (ARRAY(
      SELECT ctid FROM tangguh.work WHERE ctid = ANY (ARRAY(
        SELECT ctid FROM (
          SELECT ctid, subject, octet_length(facts) > ${LARGE_FACTS_BYTES} AS large FROM tangguh.work
          WHERE seq >= first_seq AND coalesce(track, '') NOT IN (to_track, 'slow')
          ORDER BY seq LIMIT ${MAX_SCANNED}) ahead
        -- IS TRUE makes this a lookup in a hash table.
        WHERE (subject IN (SELECT unnest(subjects))) IS TRUE OR (large AND to_track = 'slow')))
      FOR UPDATE SKIP LOCKED));
  END`,
  },
);

/** The next subjects that have events on a side track, in the order of their names. */
export const subjectsAside = sqlFunction<
  [track: SideTrack, after: string, atMost: number],
  { name: string }
>('subjects_aside', {
  args: 'of_track text, after text, at_most int',
  returns: 'TABLE (name text)',
  body: `BEGIN
    name := after;
    -- This takes one step in the index per subject, however many events each has.
    FOR n IN 1..at_most LOOP
      SELECT subject INTO name FROM tangguh.work
      WHERE subject > name AND track = of_track ORDER BY subject LIMIT 1;
      EXIT WHEN name IS NULL;
      RETURN NEXT;
    END LOOP;
  END`,
});
