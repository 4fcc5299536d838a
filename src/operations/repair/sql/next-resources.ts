import type { ResourceKey } from '../../../domain/kinds/resource.js';
import { sqlFunction } from '../../../platform/database/sql-function.js';

/** Where an id can appear, and how many rows of each a step takes. */
const PLACES = [
  { table: 'outcomes', column: 'resource_id', most: 2000 },
  { table: 'resources', column: 'id', most: 500 },
  { table: 'resources', column: 'order_id', most: 1000 },
];
const MAX_KEYS = 500;

export interface NextResources {
  keys: ResourceKey[];
  /** How many events are about them. */
  events: number;
  /** The last id among them. Null if they reach to the end. */
  last_id: string | null;
}

/** The resources from an id on that have a row, or that the log or a member says should have one. */
export const nextResources = sqlFunction<[firstId: string], NextResources>('next_resources', {
  args: 'first_id text, OUT keys json, OUT events int, OUT last_id text',
  returns: 'record',
  body: `DECLARE
    bound text COLLATE "C";
    highest text COLLATE "C" := greatest(${PLACES.map(({ table, column }) => `(SELECT max(${column}) FROM tangguh.${table})`).join(', ')});
  BEGIN
    bound := least(highest, ${PLACES.map(
      ({ table, column, most }) => `(SELECT ${column} FROM tangguh.${table}
          WHERE ${column} >= first_id ORDER BY 1 OFFSET ${most - 1} LIMIT 1)`,
    ).join(', ')});

    SELECT coalesce(json_agg(json_build_object('kind', kind, 'source', source, 'id', id)), '[]'),
           coalesce(sum(n), 0), max(id)
    INTO keys, events, last_id FROM (
      SELECT id, kind, source, sum(n) AS n FROM (
        SELECT resource_id AS id, kind, CASE kind WHEN 'order' THEN '' ELSE source END AS source, 1 AS n
        FROM tangguh.outcomes WHERE resource_id BETWEEN first_id AND bound
        UNION ALL SELECT id, kind, source, 0 FROM tangguh.resources WHERE id BETWEEN first_id AND bound
        UNION ALL SELECT order_id, 'order', '', 0 FROM tangguh.resources
                  WHERE order_id BETWEEN first_id AND bound
      ) mentions GROUP BY id, kind, source ORDER BY id FETCH FIRST ${MAX_KEYS} ROWS WITH TIES
    ) found;
    IF last_id >= highest THEN last_id := NULL; END IF;
  END`,
});
