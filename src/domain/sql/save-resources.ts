import { columnList, routine } from '../../database/routine.js';
import { RESOURCE_COLUMNS } from './resource-columns.js';

const COLUMNS = { ...RESOURCE_COLUMNS, basis: 'bigint[]' };
const NAMES = Object.keys(COLUMNS);
const VALUES = NAMES.filter((name) => !['kind', 'source', 'id'].includes(name));

/** Writes resources, each with its basis, and deletes those that nothing tells of any longer. */
export const saveResources = routine<[saved: string, gone: string | null]>('save_resources', {
  args: 'saved jsonb, gone jsonb',
  returns: 'void',
  body: `BEGIN
    -- The rows are locked by key, so this needs none of the care that makes ON CONFLICT slow.
    MERGE INTO tangguh.resources r
    USING jsonb_to_recordset(saved) AS s(${columnList(COLUMNS)})
    -- Joining on the id alone leaves the planner no index but the primary key.
    ON r.id = s.id AND (r.kind = s.kind AND r.source = s.source) IS TRUE
    WHEN MATCHED THEN UPDATE SET ${VALUES.map((name) => `${name} = s.${name}`).join(', ')}
    WHEN NOT MATCHED THEN INSERT (${NAMES.join(', ')})
      VALUES (${NAMES.map((name) => `s.${name}`).join(', ')});

    IF gone IS NOT NULL THEN
      DELETE FROM tangguh.resources r
      USING jsonb_to_recordset(gone) AS k(kind text, source text, id text)
      WHERE (r.id, r.kind, r.source) = (k.id, k.kind, k.source);
    END IF;
  END`,
});
