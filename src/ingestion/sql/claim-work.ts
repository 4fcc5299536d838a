import { LOCKS } from '../../platform/database/advisory-locks.js';
import { columnList, sqlFunction } from '../../platform/database/sql-function.js';
import type { SideTrack, WorkItem } from '../event-rows.js';
import { READING_COLUMNS } from './reading-columns.js';

export const MAX_CLAIM_BYTES = 8 * 2 ** 20;

const COLUMNS = {
  seq: 'bigint',
  received_at: 'timestamptz',
  size: 'int',
  tries: 'smallint',
  notify: 'boolean',
  fresh: 'boolean',
  source: 'text',
  event_id: 'text',
  subject: 'text',
  ...READING_COLUMNS,
};
const RETURNS = `TABLE (${columnList(COLUMNS)}, track text)`;

/** No retry is more than a minute away, so a later time was stored by a wrong clock. */
const DUE = `(retry_at IS NULL OR retry_at <= at OR retry_at > at + interval '1 min')`;
/** Locks the first events that meet a condition, skipping those that another replica has locked. */
const firstWhere = (condition: string): string => `
  SELECT * FROM tangguh.work WHERE ${condition} AND ${DUE}
  ORDER BY seq LIMIT at_most FOR UPDATE SKIP LOCKED`;
/** The byte limit counts only the events before each one, so the first is taken however large. */
const withinBytes = (events: string, track = 'track'): string => `
  RETURN QUERY
  SELECT ${Object.keys(COLUMNS).join(', ')}, ${track} FROM (
    SELECT *, sum(size) OVER (ROWS UNBOUNDED PRECEDING) - size AS bytes_before FROM (${events}) locked
  ) claimed WHERE bytes_before < ${MAX_CLAIM_BYTES};`;

/** Claims the oldest due events from `first` on that have not been set aside. */
export const claimWork = sqlFunction<[first: string, atMost: number, now: string], WorkItem>(
  'claim_work',
  {
    args: 'first_seq bigint, at_most int, at timestamptz',
    returns: RETURNS,
    // Mostly nothing is set aside, so one check saves a lookup per event. "track >= ''" is true of any
    // track, and lets the check use the index.
    body: `DECLARE
    any_aside boolean := EXISTS (SELECT FROM tangguh.work WHERE track >= '');
  BEGIN ${withinBytes(
    firstWhere('seq >= first_seq AND track IS NULL'),
    `CASE WHEN any_aside THEN (SELECT w.track FROM tangguh.work w
       WHERE w.track IN ('retry', 'slow') AND w.subject = claimed.subject LIMIT 1) END`,
  )}
  END`,
  },
);

/** Claims some events again, after the transaction that had them has rolled back. */
export const claimAgain = sqlFunction<[seqs: string[], now: string], WorkItem>('claim_again', {
  args: 'seqs bigint[], at timestamptz',
  returns: RETURNS,
  body: `DECLARE
    at_most int := cardinality(seqs);
  BEGIN ${withinBytes(firstWhere('seq = ANY (seqs)'))}
  END`,
});

/**
 * Claims the oldest due events of some subjects on a side track. One replica at a time takes a subject, as
 * a second would only wait for the first one's locks.
 */
export const claimAside = sqlFunction<
  [track: SideTrack, subjects: string[], atMost: number, now: string],
  WorkItem
>('claim_aside', {
  args: 'of_track text, subjects text[], at_most int, at timestamptz',
  returns: RETURNS,
  // "BETWEEN" with this ORDER BY leaves only the index of side tracks to give the sort order.
  body: `BEGIN
    subjects := ARRAY(SELECT name FROM unnest(subjects) name
                      WHERE pg_try_advisory_xact_lock(${LOCKS.subject}, hashtext(name)));
    ${withinBytes(`
      SELECT w.* FROM unnest(subjects) name, LATERAL (
        SELECT * FROM tangguh.work
        WHERE subject BETWEEN name AND name AND track = of_track AND ${DUE}
        ORDER BY subject, seq LIMIT at_most FOR UPDATE SKIP LOCKED) w
      LIMIT at_most`)}
  END`,
});
