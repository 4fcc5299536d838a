import { LOCKS } from '../../../platform/database/advisory-locks.js';
import { sqlFunction } from '../../../platform/database/sql-function.js';
import { keyText, type ResourceKey } from '../../kinds/resource.js';

export function packKeys(keys: readonly ResourceKey[]): string {
  return JSON.stringify(keys.map((key) => ({ ...key, name: keyText(key) })));
}

/** Those of some resources that another transaction has locked, by name as Tangguh does, or by their rows. */
export const findLocked = sqlFunction<[keys: string], ResourceKey>('find_locked', {
  args: 'keys jsonb',
  returns: 'TABLE (kind text, source text, id text)',
  body: `BEGIN
    RETURN QUERY
    SELECT k.kind, k.source, k.id FROM jsonb_to_recordset(keys) AS k(kind text, source text, id text, name text)
    WHERE NOT pg_try_advisory_xact_lock(
        CASE k.kind WHEN 'order' THEN ${LOCKS.order} ELSE ${LOCKS.resource} END, hashtext(k.name))
      -- OFFSET 0 leaves only id to choose an index by, which means the primary key.
      OR EXISTS (
        SELECT FROM (SELECT ctid, kind, source FROM tangguh.resources WHERE id = k.id OFFSET 0) r
        WHERE (r.kind, r.source) = (k.kind, k.source)
          AND NOT EXISTS (SELECT FROM tangguh.resources WHERE ctid = r.ctid FOR NO KEY UPDATE SKIP LOCKED));
  END`,
});
