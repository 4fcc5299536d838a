import { columnList, sqlFunction } from '../../../platform/database/sql-function.js';
import { RESOURCE_COLUMNS } from '../resource-columns.js';

const COLUMNS = { ...RESOURCE_COLUMNS, basis: 'bigint[]' };
const NAMES = Object.keys(COLUMNS);
const VALUES = NAMES.filter((name) => !['kind', 'source', 'id'].includes(name));

const rowOf = (key: string): string => `(
  SELECT ctid FROM (SELECT ctid, kind, source FROM tangguh.resources WHERE id = ${key}.id OFFSET 0) found
  WHERE (kind, source) = (${key}.kind, ${key}.source))`;

/** Writes resources, each with its basis, and deletes those that nothing tells of any longer. */
export const saveResources = sqlFunction<[saved: string, gone: string | null]>('save_resources', {
  args: 'saved jsonb, gone jsonb',
  returns: 'void',
  body: `BEGIN
    -- The rows are locked by key, so this needs none of the care that makes ON CONFLICT slow.
    MERGE INTO tangguh.resources r
    USING (SELECT *, ${rowOf('k')} AS stored
           FROM jsonb_to_recordset(saved) AS k(${columnList(COLUMNS)}) OFFSET 0) s
    ON r.ctid = s.stored
    WHEN MATCHED THEN UPDATE SET ${VALUES.map((name) => `${name} = s.${name}`).join(', ')}
    WHEN NOT MATCHED THEN INSERT (${NAMES.join(', ')})
      VALUES (${NAMES.map((name) => `s.${name}`).join(', ')});

    IF gone IS NOT NULL THEN
      DELETE FROM tangguh.resources WHERE ctid = ANY (ARRAY(
        SELECT ${rowOf('k')} FROM jsonb_to_recordset(gone) AS k(kind text, source text, id text)));
    END IF;
  END`,
});
