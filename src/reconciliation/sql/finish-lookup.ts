import { sqlFunction } from '../../platform/database/sql-function.js';

/**
 * Ends a try: deletes the lookup, or releases it until its new `due_at`. `held` says whether the
 * caller still had the claim.
 *
 * The conditions leave `source` out, as the claim already identifies the row. With it, the planner
 * could use the index on (source, priority, due_at) and read the source's whole queue.
 */
export const finishLookup = sqlFunction<[lookup: string], { held: boolean }>('finish_lookup', {
  args: 'lookup jsonb, OUT held boolean',
  returns: 'boolean',
  body: `DECLARE
    given tangguh.lookups := jsonb_populate_record(NULL::tangguh.lookups, lookup);
  BEGIN
    IF given.due_at IS NULL THEN
      DELETE FROM tangguh.lookups WHERE (id, type, claim) = (given.id, given.type, given.claim);
    ELSE
      UPDATE tangguh.lookups
      SET claim = NULL, due_at = given.due_at, tries = given.tries, awaited = given.awaited,
          missing_since = given.missing_since, last_error = given.last_error
      WHERE (id, type, claim) = (given.id, given.type, given.claim);
    END IF;
    held := FOUND;
  END`,
});
