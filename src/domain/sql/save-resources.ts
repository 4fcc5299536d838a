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
    INSERT INTO tangguh.resources (${NAMES.join(', ')})
    SELECT * FROM jsonb_to_recordset(saved) AS s(${columnList(COLUMNS)})
    ON CONFLICT (id, kind, source) DO UPDATE
    SET ${VALUES.map((name) => `${name} = excluded.${name}`).join(', ')};

    IF gone IS NOT NULL THEN
      DELETE FROM tangguh.resources r
      USING jsonb_to_recordset(gone) AS k(kind text, source text, id text)
      WHERE (r.id, r.kind, r.source) = (k.id, k.kind, k.source);
    END IF;
  END`,
});
