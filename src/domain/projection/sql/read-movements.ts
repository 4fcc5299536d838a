import { columnList, sqlFunction } from '../../../platform/database/sql-function.js';
import type { StoredMovement } from '../../kinds/movement.js';
import { MOVEMENT_COLUMNS } from '../movement-columns.js';

const COLUMNS = Object.keys(MOVEMENT_COLUMNS)
  .map((name) => `m.${name}`)
  .join(', ');
const MOVEMENTS = `TABLE (${columnList(MOVEMENT_COLUMNS)})`;

/** Reads the movements that each of some resources has made. */
export const readMovements = sqlFunction<[keys: string], StoredMovement>('read_movements', {
  args: 'keys jsonb',
  returns: MOVEMENTS,
  body: `BEGIN
    RETURN QUERY
    SELECT ${COLUMNS} FROM jsonb_to_recordset(keys) AS k(kind text, source text, id text),
    -- OFFSET 0 keeps source out of these lookups, which would lead the planner to the index on it.
    LATERAL (
      SELECT * FROM tangguh.movement_rows WHERE k.kind = 'order' AND maker = k.id
      UNION ALL
      SELECT * FROM tangguh.movement_rows WHERE k.kind = 'payment' AND payment_id = k.id
      UNION ALL
      SELECT * FROM tangguh.movement_rows WHERE k.kind = 'invoice' AND invoice_id = k.id AND payment_id IS NULL
      OFFSET 0) m
    WHERE k.kind = 'order' OR (m.source = k.source AND m.maker IS NULL);
  END`,
});

/** Reads the earliest movements of an order. The last instant among them has all of its movements. */
export const readFirstMovements = sqlFunction<[orderId: string, atLeast: number], StoredMovement>(
  'read_first_movements',
  {
    args: 'of_order text, at_least int',
    returns: MOVEMENTS,
    body: `BEGIN
    RETURN QUERY
    SELECT ${COLUMNS} FROM tangguh.movement_rows m
    -- BETWEEN with this ORDER BY leaves only the index on order_id to give the sort order.
    WHERE m.order_id BETWEEN of_order AND of_order
    ORDER BY m.order_id, m.occurred_at FETCH FIRST at_least ROWS WITH TIES;
  END`,
  },
);
