import { LOCKS } from '../../../../platform/database/advisory-locks.js';
import { sqlFunction, SYNCHRONOUS_COMMIT } from '../../../../platform/database/sql-function.js';
import { CHANGED_COLUMNS } from '../../../projection/changed-key.js';
import { rowsIn } from '../../../../platform/database/row-lists.js';

const MAX_BATCHES = 1000;
const MAX_KEYS = 4000;

/** The highest number that has been given out. */
const LAST_NUMBER =
  'coalesce((SELECT last FROM tangguh.change_ranges ORDER BY first DESC LIMIT 1), 0)';

/** Whatever is restored or promoted has another start time, database or file. */
const ORIGIN = `concat_ws(' ', extract(epoch FROM pg_postmaster_start_time()), pg_relation_filenode('tangguh.change_ranges'),
  (SELECT oid FROM pg_database WHERE datname = current_database()), run)`;

export interface Numbered {
  last_number: string;
  /** Further changes wait to be numbered. */
  more: boolean;
}

/**
 * Numbers changes that have been committed. Calls take turns until each has committed, so numbers become
 * visible in their order, and no open transaction or locked row is waited for. Call it alone, so that a frozen replica
 * cannot keep its turn. `run` tells the starts of an embedded database apart.
 */
export const numberChanges = sqlFunction<[run: string | null], Numbered>('number_changes', {
  args: 'run text, OUT last_number bigint, OUT more boolean',
  returns: 'record',
  body: `DECLARE
    latest tangguh.change_ranges; ids bigint[]; taken bigint;
  BEGIN
    more := EXISTS (SELECT FROM tangguh.new_changes WHERE id > 0);
    IF more THEN
      -- A number that a reader has seen must not be given again after a crash.
      PERFORM ${SYNCHRONOUS_COMMIT}, pg_advisory_xact_lock(${LOCKS.numbering}, 0);
      ids := ARRAY(SELECT id FROM (
        SELECT id, sum(size) OVER (ORDER BY id) - size AS earlier FROM (
          SELECT id, size FROM tangguh.new_changes ORDER BY id LIMIT ${MAX_BATCHES} FOR UPDATE SKIP LOCKED) free
        ) waiting WHERE earlier < ${MAX_KEYS});
    END IF;

    IF ids <> '{}' THEN
      SELECT * INTO latest FROM tangguh.change_ranges ORDER BY first DESC LIMIT 1;
      PERFORM FROM tangguh.change_ranges WHERE first = latest.first FOR UPDATE SKIP LOCKED;
      IF NOT FOUND OR latest.origin <> ${ORIGIN} THEN
        -- No history has given out one number a microsecond.
        last_number := greatest(latest.last + 1, extract(epoch FROM clock_timestamp()) * 1e6);
        INSERT INTO tangguh.change_ranges VALUES (last_number, last_number, ${ORIGIN}) RETURNING * INTO latest;
      END IF;
      WITH noted AS (
        DELETE FROM tangguh.new_changes WHERE id = ANY (ids) RETURNING id AS batch, size, keys
      ), listed AS (
        SELECT k.*, row_number() OVER () AS place
        FROM (SELECT * FROM noted ORDER BY batch) noted, LATERAL ${rowsIn('keys', CHANGED_COLUMNS)} k
      ), last_of_each AS (
        SELECT latest.last + max(place) AS number, kind, source, id, mode FROM listed GROUP BY kind, source, id, mode
      ), replaced AS (
        -- An entry that stays because it is locked only repeats its resource.
        DELETE FROM tangguh.changes WHERE ctid = ANY (ARRAY(
          SELECT old.ctid FROM last_of_each k, LATERAL (
            -- "IS TRUE" leaves only id to choose an index by.
            SELECT ctid FROM tangguh.changes c
            WHERE c.id = k.id AND ((c.kind, c.source, c.mode) = (k.kind, k.source, k.mode)) IS TRUE
            FOR UPDATE SKIP LOCKED) old))
      ), numbered AS (
        INSERT INTO tangguh.changes (number, kind, source, id, mode) SELECT * FROM last_of_each
      )
      SELECT sum(size) INTO taken FROM noted;
      UPDATE tangguh.change_ranges SET last = last + taken WHERE first = latest.first;
    END IF;
    more := coalesce(taken >= ${MAX_KEYS} OR cardinality(ids) = ${MAX_BATCHES}, false);
    last_number := ${LAST_NUMBER};
  END`,
});
