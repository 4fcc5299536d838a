import { sqlFunction } from '../../../platform/database/sql-function.js';
import type { Instant } from '../../../platform/values/instant.js';
import type { StoredMovement } from '../../kinds/movement.js';
import type { Resource, ResourceKey } from '../../kinds/resource.js';
import { MOVEMENT_COLUMNS } from '../movement-columns.js';
import { RESOURCE_COLUMNS } from '../resource-columns.js';
import { CHANGED_COLUMNS, type ChangedKey } from '../changed-key.js';
import { MAX_ROWS_PER_STATEMENT, rowsIn, rowWriter } from '../../../platform/database/row-lists.js';
import { TAKE_STAMP, UNSTAMPED } from '../stamps.js';

const COLUMNS = { ...RESOURCE_COLUMNS, basis: 'bigint[]' };
const KEY = { kind: 'text', source: 'text', id: 'text' };
const MOVEMENT_KEY = { occurred_at: 'timestamptz', id: 'uuid' };
const NAMES = Object.keys(COLUMNS);
const VALUES = NAMES.filter((name) => !(name in KEY));
const MOVEMENT_NAMES = Object.keys(MOVEMENT_COLUMNS).join(', ');

/**
 * The `ctid` of the resource that the row `key` names, or null. `OFFSET 0` leaves only `id` to choose an
 * index by, which means the primary key. An index that starts with `kind` would read that whole kind.
 */
const rowOf = (key: string): string => `(
  SELECT ctid FROM (SELECT ctid, kind, source FROM tangguh.resources WHERE id = ${key}.id OFFSET 0) found
  WHERE (kind, source) = (${key}.kind, ${key}.source))`;

const valueOf = (name: string): string =>
  name === 'changed_at' ? `coalesce(nullif(s.changed_at, '${UNSTAMPED}'), stamp)` : `s.${name}`;

type JsonList = string | null;
type Lists = [
  saved: JsonList,
  gone: JsonList,
  dropped: JsonList,
  added: JsonList,
  changed: JsonList,
];
export type SavedRow = Resource & { basis: string[] };

const writeSaved = rowWriter<SavedRow>(COLUMNS);
const writeGone = rowWriter<ResourceKey>(KEY);
const writeChanged = rowWriter<ChangedKey>(CHANGED_COLUMNS);
const writeDropped = rowWriter<Pick<StoredMovement, 'occurred_at' | 'id'>>(MOVEMENT_KEY);
const writeAdded = rowWriter<StoredMovement>(MOVEMENT_COLUMNS);

/** The arguments of each call of `saveResources` that some rows need. It empties the lists. */
export function* packRows(
  saved: SavedRow[],
  gone: ResourceKey[],
  dropped: StoredMovement[],
  added: StoredMovement[],
  changed: ChangedKey[],
): Generator<Lists> {
  const take = <Row>(rows: Row[]): Row[] => rows.splice(0, MAX_ROWS_PER_STATEMENT);
  while (saved.length + gone.length + dropped.length + added.length + changed.length > 0) {
    const first = [
      writeSaved(take(saved)),
      writeGone(take(gone)),
      writeDropped(take(dropped)),
    ] as const;
    // A movement that has changed must be dropped before it is added again.
    yield [
      ...first,
      writeAdded(dropped.length === 0 ? take(added) : []),
      writeChanged(take(changed)),
    ];
  }
}

/**
 * Writes the `saved` resources with their bases, and deletes the `gone` ones, which have no facts left.
 * Then it deletes the `dropped` movements and inserts the `added` ones. An empty list is null.
 * The `changed` keys are noted for the feed. Give each later call of a transaction the `stamp` of the first.
 */
export const saveResources = sqlFunction<
  [...Lists, shiftMs: number, stamp: Instant | null],
  { stamp: Instant | null }
>('save_resources', {
  args: 'saved jsonb, gone jsonb, dropped jsonb, added jsonb, changed jsonb, shift_ms float8, INOUT stamp timestamptz',
  returns: 'timestamptz',
  body: `BEGIN
    IF changed IS NOT NULL THEN
      IF stamp IS NULL THEN ${TAKE_STAMP} END IF;
      INSERT INTO tangguh.new_changes (size, keys) VALUES (jsonb_array_length(changed), changed);
    END IF;

    -- The caller has locked these keys, so no insert can conflict, and MERGE is faster than ON CONFLICT.
    -- It joins on ctid because a join on the key lets the planner take an index that starts with kind.
    -- OFFSET 0 keeps the search for that ctid out of the join condition, so it runs once per row.
    MERGE INTO tangguh.resources r
    USING (SELECT *, ${rowOf('k')} AS stored
           FROM ${rowsIn('saved', COLUMNS)} k OFFSET 0) s
    ON r.ctid = s.stored
    WHEN MATCHED THEN UPDATE SET ${VALUES.map((name) => `${name} = ${valueOf(name)}`).join(', ')}
    WHEN NOT MATCHED THEN INSERT (${NAMES.join(', ')})
      VALUES (${NAMES.map(valueOf).join(', ')});

    IF gone IS NOT NULL THEN
      -- This too names the rows by ctid, so that the planner has no index to choose.
      DELETE FROM tangguh.resources WHERE ctid = ANY (ARRAY(
        SELECT ${rowOf('k')} FROM ${rowsIn('gone', KEY)} k));
    END IF;

    IF dropped IS NOT NULL THEN
      DELETE FROM tangguh.movement_rows WHERE ctid = ANY (ARRAY(
        SELECT (SELECT ctid FROM tangguh.movement_rows WHERE (occurred_at, id) = (k.occurred_at, k.id))
        FROM ${rowsIn('dropped', MOVEMENT_KEY)} k));
    END IF;
    IF added IS NOT NULL THEN
      -- A movement is there already if the row of its resource was deleted by hand.
      INSERT INTO tangguh.movement_rows (${MOVEMENT_NAMES})
      SELECT * FROM ${rowsIn('added', MOVEMENT_COLUMNS)} m
      ON CONFLICT DO NOTHING;
    END IF;
  END`,
});
