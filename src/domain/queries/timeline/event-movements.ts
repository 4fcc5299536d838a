import type { Sql } from '../../../platform/database/sql.js';
import type { Kind } from '../../kinds/kinds.js';
import { type Movement, MOVEMENT_FIELDS } from '../../kinds/movement.js';
import type { ResourceKey } from '../../kinds/resource.js';

/** Which movements belong to the resource whose id is `$1` and whose source is `$2`. */
const BELONGING: Partial<Record<Kind, string>> = {
  // `event_seq > 0` is always true. It is the condition of the index on the order and the event.
  order: `order_id = $1 AND $2 = '' AND event_seq > 0`,
  invoice: 'invoice_id = $1 AND source = $2',
  payment: 'payment_id = $1 AND source = $2',
};

/** The movements of a resource that each of some events first told of, by the event's `seq`. */
export async function movementsByEvent(
  sql: Sql,
  { kind, source, id }: ResourceKey,
  seqs: readonly string[],
): Promise<Map<string, Movement[]>> {
  const movements = new Map<string, Movement[]>();
  if (!BELONGING[kind]) return movements;
  // `OFFSET 0` keeps the sort order out of the search, which would lead the planner to another index.
  const rows = await sql.query<Movement & { event_seq: string }>(
    `SELECT event_seq, ${Object.keys(MOVEMENT_FIELDS).join(', ')} FROM (
       SELECT * FROM tangguh.movement_rows WHERE ${BELONGING[kind]} AND event_seq = ANY ($3) OFFSET 0
     ) found ORDER BY occurred_at, id`,
    [id, source, seqs],
  );
  for (const { event_seq, ...movement } of rows)
    movements.getOrInsert(event_seq, []).push(movement);
  return movements;
}
