import { sqlFunction } from '../../platform/database/sql-function.js';
import type { Sql } from '../../platform/database/sql.js';
import type { Lookup } from '../lookup.js';
import type { Verdict } from '../verdict.js';

export const endLookupTry = sqlFunction<[verdict: string], { held: boolean }>('finish_lookup', {
  args: 'verdict jsonb, OUT held boolean',
  returns: 'boolean',
  body: `DECLARE
    v record;
  BEGIN
    SELECT * INTO v FROM jsonb_to_record(verdict) AS given(source text, type text, id text, claim uuid,
      due_at timestamptz, tries int, missing_since timestamptz, last_error text, events jsonb);

    IF v.due_at IS NULL THEN
      DELETE FROM tangguh.lookups WHERE (id, type, claim) = (v.id, v.type, v.claim);
    ELSE
      UPDATE tangguh.lookups
      SET claim = NULL, due_at = v.due_at, tries = v.tries, missing_since = v.missing_since,
          last_error = v.last_error, awaited = awaited AND coalesce(v.events->>'status' = 'pending', true)
      WHERE (id, type, claim) = (v.id, v.type, v.claim);
    END IF;
    held := FOUND;
  END`,
});

/** Records a verdict. Gives false, and changes nothing, if the claim has been lost. */
export async function finishLookup(sql: Sql, lookup: Lookup, verdict: Verdict): Promise<boolean> {
  const events = lookup.awaited ? verdict.events : undefined;
  const [row] = await sql.call(endLookupTry, JSON.stringify({ ...lookup, ...verdict, events }));
  return row?.held === true;
}
