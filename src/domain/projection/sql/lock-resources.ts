import { PROJECTED_STATUSES } from '../../../ingestion/event-status.js';
import { LOCKS } from '../../../platform/database/advisory-locks.js';
import { columnList, sqlFunction } from '../../../platform/database/sql-function.js';
import type { Resource } from '../../kinds/resource.js';
import { RESOURCE_COLUMNS } from '../resource-columns.js';
import { EVENT_FACTS } from './event-facts.js';

const COLUMNS = Object.keys(RESOURCE_COLUMNS)
  .map((name) => `r.${name}`)
  .join(', ');
/** An order needs none of its members' metadata, which can be large. */
const MEMBER_COLUMNS = COLUMNS.replace(/\br\.metadata\b/, `'{}'::text`);

export interface LockedRow extends Resource {
  /** The JSON of the events in its basis. It is null for a row that is read as an order's member. */
  events: string | null;
  /** Its row was deleted, and only its key and revision are known. */
  removed: boolean;
}

/**
 * Locks resources and reads those that exist, and with each order its members. The locks are advisory,
 * so they also cover a resource that has no row yet. To avoid deadlocks, each call sorts its locks, and
 * a transaction must lock all other kinds in one call before it locks orders in another.
 */
export const lockResources = sqlFunction<[keys: string, orders: boolean], LockedRow>(
  'lock_resources',
  {
    args: 'keys jsonb, orders boolean',
    returns: `TABLE (${columnList(RESOURCE_COLUMNS)}, events text, removed boolean)`,
    body: `BEGIN
    PERFORM pg_advisory_xact_lock(CASE WHEN orders THEN ${LOCKS.order} ELSE ${LOCKS.resource} END, hash)
    FROM (SELECT DISTINCT hashtext(k.kind || k.source || k.id) AS hash
          FROM jsonb_to_recordset(keys) AS k(kind text, source text, id text) ORDER BY 1) sorted;

    RETURN QUERY
    SELECT ${COLUMNS},
           coalesce((SELECT ${EVENT_FACTS}
                     -- OFFSET 0 reads the basis by primary key. Without it, the planner uses the index
                     -- on resource_id, and reads the resource's whole history.
                     FROM (SELECT * FROM tangguh.outcomes WHERE seq = ANY (r.basis) OFFSET 0) o
                     WHERE (o.kind, o.resource_id) = (r.kind, r.id) AND o.status IN ${PROJECTED_STATUSES}), '[]'),
           false
    FROM jsonb_to_recordset(keys) AS k(kind text, source text, id text),
    -- OFFSET 0 leaves only id to choose an index by, which means the primary key. Given kind and source
    -- too, the planner may take an index that starts with those, and read every resource of the kind.
    LATERAL (SELECT * FROM tangguh.resources WHERE id = k.id OFFSET 0) r
    WHERE r.kind = k.kind AND r.source = k.source;

    IF orders THEN
      RETURN QUERY
      SELECT ${MEMBER_COLUMNS}, NULL::text, false
      FROM jsonb_to_recordset(keys) AS k(id text),
      -- OFFSET 0 keeps this one index lookup per order, so that resources is never the outer side.
      LATERAL (SELECT * FROM tangguh.resources WHERE order_id = k.id OFFSET 0) r;
    END IF;

    -- This table is nearly always empty, so one check saves a lookup per key. "id >= ''" is always true,
    -- and lets the check use the primary key.
    IF EXISTS (SELECT FROM tangguh.removed_resources WHERE id >= '') THEN
      FOR kind, source, id, revision, removed IN
        SELECT r.kind, r.source, r.id, r.revision, true
        FROM jsonb_to_recordset(keys) AS k(kind text, source text, id text),
        -- OFFSET 0 keeps this one lookup per key, even in a plan made while the table was empty.
        LATERAL (SELECT * FROM tangguh.removed_resources
                 WHERE (id, kind, source) = (k.id, k.kind, k.source) OFFSET 0) r
      LOOP RETURN NEXT; END LOOP;
    END IF;
  END`,
  },
);
