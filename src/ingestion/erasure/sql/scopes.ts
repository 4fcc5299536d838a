import { sqlFunction } from '../../../platform/database/sql-function.js';
import type { Instant } from '../../../platform/values/instant.js';
import type { ResourceKey } from '../../../domain/kinds/resource.js';

const PAGE_SIZE = 2000;

type ScopeRow = ResourceKey & { reach: 0 | 1 | 2 };

/** Adds to the scope of an erasure. Rows are inserted in key order, so that two callers cannot deadlock. */
export const addToScope = sqlFunction<[erasure: number, entries: string]>('add_to_scope', {
  args: 'given int, entries jsonb',
  returns: 'void',
  body: `BEGIN
    INSERT INTO tangguh.erasure_scopes AS known (erasure, reach, id, kind, source)
    SELECT given, max(reach), id, kind, source
    FROM jsonb_to_recordset(entries) AS e(reach smallint, id text, kind text, source text)
    GROUP BY id, kind, source ORDER BY id, kind, source
    ON CONFLICT (erasure, id, kind, source) DO UPDATE SET reach = excluded.reach
    WHERE known.reach < excluded.reach;

    INSERT INTO tangguh.erased_resources (id, kind, source) SELECT id, kind, source
    FROM jsonb_to_recordset(entries) AS e(reach smallint, id text, kind text, source text)
    WHERE reach > 0 ORDER BY id, kind, source ON CONFLICT DO NOTHING;
  END`,
});

/** Reads the page of an erasure's scope that follows a key. */
export const readScope = sqlFunction<
  [erasure: number, id: string, kind: string, source: string],
  ScopeRow
>('read_scope', {
  args: 'given int, after_id text, after_kind text, after_source text',
  returns: 'TABLE (reach smallint, id text, kind text, source text)',
  body: `BEGIN
    RETURN QUERY
    SELECT reach, id, kind, source FROM tangguh.erasure_scopes
    WHERE erasure = given AND (id, kind, source) > (after_id, after_kind, after_source)
    ORDER BY id, kind, source LIMIT ${PAGE_SIZE};
  END`,
});

export interface ErasureMatch {
  erasure: number;
  field: 'customer_id' | 'order_id';
  subject: string;
  until_seq: string;
  until_time: Instant | null;
  /** Null if the id is that of its subject. */
  entry: ScopeRow | null;
}

/** Finds the erasures that have any of some ids as their subject or in their scope. */
export const findErasures = sqlFunction<[ids: string[]], ErasureMatch>('find_erasures', {
  args: 'ids text[]',
  returns: `TABLE (erasure int, field text, subject text, until_seq bigint, until_time timestamptz,
    entry json)`,
  body: `BEGIN
    RETURN QUERY
    SELECT e.id, e.field, e.subject, e.until_seq, e.until_time, NULL::json
    FROM tangguh.erasures e WHERE e.subject = ANY (ids)
    UNION ALL
    SELECT e.id, e.field, e.subject, e.until_seq, e.until_time, to_json(s)
    -- OFFSET 0 fixes the order of the join: one lookup per id, then one per match.
    FROM (SELECT * FROM tangguh.erasure_scopes WHERE id = ANY (ids) OFFSET 0) s,
    LATERAL (SELECT * FROM tangguh.erasures WHERE id = s.erasure OFFSET 0) e;
  END`,
});
