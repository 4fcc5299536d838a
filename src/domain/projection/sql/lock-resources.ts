import { PROJECTED_STATUSES } from '../../../ingestion/event-status.js';
import { LOCKS } from '../../../platform/database/advisory-locks.js';
import { columnList, nameInBody, sqlFunction } from '../../../platform/database/sql-function.js';
import type { Resource } from '../../kinds/resource.js';
import type { LockRequest } from '../locks.js';
import { RESOURCE_COLUMNS } from '../resource-columns.js';
import { MAX_STEPWISE } from '../step.js';
import { EVENT_FACTS } from './event-facts.js';
import { readMembers } from './read-members.js';
import { takeLocks } from './take-locks.js';

const COLUMNS = Object.keys(RESOURCE_COLUMNS)
  .map((name) => (name === 'metadata' ? 'CASE WHEN fits THEN r.metadata END' : `r.${name}`))
  .join(', ');
const SMALL_METADATA_BYTES = 4 * 2 ** 10;
/** A basis comes with its row if it is no larger than this plus twice the row's metadata. */
const SMALL_BASIS_BYTES = 16 * 2 ** 10;

/** Its `metadata` is null if that is not small, and it or the rows up to it have more than was asked for. */
export interface LockedRow extends Resource {
  /** The `seq` of each event in its basis. It is null for a row that is read as an order's member. */
  basis: string[] | null;
  /** The JSON of those events, unless they are too large to come with the row. */
  events: string | null;
  /** It is an order that has made movements. */
  has_movements: boolean | null;
  /** Its row was deleted, and only its key and revision are known. */
  removed: boolean | null;
  busy: boolean | null;
}

/**
 * Takes locks, and then reads those of `keys` that exist. With an order it reads its members, but at
 * most one more than `MAX_STEPWISE`. To avoid deadlocks, a transaction locks its orders last, in one call.
 */
export const lockResources = sqlFunction<
  [...LockRequest, keys: string, orders: boolean, maxRowBytes: number, maxBytes: number],
  LockedRow
>('lock_resources', {
  args: 'names text[], wait boolean, keys jsonb, orders boolean, max_row_bytes bigint, max_bytes bigint',
  returns: `TABLE (${columnList(RESOURCE_COLUMNS)},
    basis bigint[], events text, has_movements boolean, removed boolean, busy boolean)`,
  body: `BEGIN
    ${takeLocks(`CASE WHEN orders THEN ${LOCKS.order} ELSE ${LOCKS.resource} END`)}

    RETURN QUERY
    SELECT ${COLUMNS}, r.basis,
           (SELECT ${EVENT_FACTS} FROM (
              -- The size of a stored value is known without reading it.
              SELECT seq, source, received_at, event_id, facts, sum(octet_length(facts)) OVER () AS bytes
              -- OFFSET 0 reads the basis by primary key. Without it, the planner uses the index
              -- on resource_id, and reads the resource's whole history.
              FROM (SELECT * FROM tangguh.outcomes WHERE fits AND seq = ANY (r.basis) OFFSET 0) o
              WHERE (o.kind, o.resource_id) = (r.kind, r.id) AND o.status IN ${PROJECTED_STATUSES}) o
            WHERE bytes <= ${SMALL_BASIS_BYTES} + 2 * octet_length(r.metadata)),
           -- OFFSET 0 keeps EXISTS one lookup per order, where the planner might hash the whole index.
           CASE WHEN orders THEN EXISTS (SELECT FROM tangguh.movement_rows WHERE maker = r.id OFFSET 0) END,
           NULL::boolean, NULL::boolean
    FROM (
      SELECT r.*, size <= ${SMALL_METADATA_BYTES} OR (size <= max_row_bytes
        AND sum(size) FILTER (WHERE size <= max_row_bytes) OVER (ROWS UNBOUNDED PRECEDING) <= max_bytes) AS fits
      FROM jsonb_to_recordset(keys) AS k(kind text, source text, id text),
      -- OFFSET 0 leaves only id to choose an index by, which means the primary key. Given kind and source
      -- too, the planner may take an index that starts with those, and read every resource of the kind.
      LATERAL (SELECT *, octet_length(metadata) AS size FROM tangguh.resources WHERE id = k.id OFFSET 0) r
      WHERE r.kind = k.kind AND r.source = k.source) r;

    IF orders THEN
      RETURN QUERY
      SELECT r.*, NULL::bigint[], NULL::text, NULL::boolean, NULL::boolean, NULL::boolean FROM ${nameInBody(readMembers)}(
        ARRAY(SELECT id FROM jsonb_to_recordset(keys) AS k(id text)), ${MAX_STEPWISE + 1}) r;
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
});
