import type { ResourceKey } from '../../../domain/kinds/resource.js';
import { sqlFunction } from '../../../platform/database/sql-function.js';
import type { Instant } from '../../../platform/values/instant.js';

export interface Owners {
  customer_id: string | null;
  order_id: string | null;
}

export interface OwnersRow extends ResourceKey, Owners {
  updated_at: Instant | null;
  /** Of its metadata, in bytes. */
  size: number;
  /** It is an order with so many members that it stores their sums. */
  large: boolean;
}

/** Reads whose the given resources are. */
export const readOwners = sqlFunction<[keys: string], OwnersRow>('read_owners', {
  args: 'keys jsonb',
  returns: `TABLE (kind text, source text, id text, customer_id text, order_id text,
    updated_at timestamptz, size int, large boolean)`,
  body: `BEGIN
    RETURN QUERY
    SELECT r.kind, r.source, r.id, r.customer_id, r.order_id, r.updated_at, octet_length(r.metadata),
           r.summary IS NOT NULL
    FROM jsonb_to_recordset(keys) AS wanted(kind text, source text, id text),
    -- OFFSET 0 leaves only id to choose an index by, which means the primary key.
    LATERAL (SELECT * FROM tangguh.resources WHERE id = wanted.id OFFSET 0) r
    WHERE (r.kind, r.source) = (wanted.kind, wanted.source);
  END`,
});
