import type { ResourceKey } from '../../../domain/kinds/resource.js';
import { sqlFunction } from '../../../platform/database/sql-function.js';

/** The columns that hold resource ids, and about how many rows of each one step may read. */
const ID_COLUMNS = [
  { table: 'outcomes', column: 'resource_id', maxRows: 2000 },
  { table: 'resources', column: 'id', maxRows: 500 },
  { table: 'resources', column: 'order_id', maxRows: 1000 },
  { table: 'movement_rows', column: 'payment_id', maxRows: 2000 },
  { table: 'movement_rows', column: 'invoice_id', maxRows: 2000 },
  { table: 'movement_rows', column: 'maker', maxRows: 2000 },
];
const MAX_KEYS = 500;

export interface NextResources {
  keys: ResourceKey[];
  /** How many events are about them. */
  events: number;
  /** The last id among them. Null if no resources follow. */
  last_id: string | null;
}

/**
 * Lists the next resources from `first_id` on: those that have a row, and those that should have
 * one because an event, a payment, an invoice or a movement names them. Each `OFFSET` walks one column's index
 * to the id at which its `maxRows` are used up. The lowest of those ids is `bound`, which limits
 * all the range scans. `WITH TIES` keeps resources with the same id in one step, because the
 * cursor is only an id.
 */
export const nextResources = sqlFunction<[firstId: string], NextResources>('next_resources', {
  args: 'first_id text, OUT keys json, OUT events int, OUT last_id text',
  returns: 'record',
  body: `DECLARE
    bound text COLLATE "C";
    highest text COLLATE "C" := greatest(${ID_COLUMNS.map(({ table, column }) => `(SELECT max(${column}) FROM tangguh.${table})`).join(', ')});
  BEGIN
    bound := least(highest, ${ID_COLUMNS.map(
      ({ table, column, maxRows }) => `(SELECT ${column} FROM tangguh.${table}
          WHERE ${column} >= first_id ORDER BY 1 OFFSET ${maxRows - 1} LIMIT 1)`,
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
        UNION ALL SELECT payment_id, 'payment', source, 0 FROM tangguh.movement_rows
                  WHERE payment_id BETWEEN first_id AND bound
        UNION ALL SELECT invoice_id, 'invoice', source, 0 FROM tangguh.movement_rows
                  WHERE invoice_id BETWEEN first_id AND bound AND payment_id IS NULL
        UNION ALL SELECT maker, 'order', '', 0 FROM tangguh.movement_rows
                  WHERE maker BETWEEN first_id AND bound
      ) mentions GROUP BY id, kind, source ORDER BY id FETCH FIRST ${MAX_KEYS} ROWS WITH TIES
    ) found;
    IF last_id >= highest THEN last_id := NULL; END IF;
  END`,
});
