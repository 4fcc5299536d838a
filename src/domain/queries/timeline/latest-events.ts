import type { ResourceKey } from '../../kinds/resource.js';
import { MAX_RANKED } from './timeline.dto.js';

const NEWEST_FIRST = 'ORDER BY received_at DESC, seq DESC';

const ITSELF = `SELECT CAST(:kind AS text) COLLATE "C" AS kind,
  CAST(:source AS text) COLLATE "C" AS source, CAST(:id AS text) COLLATE "C" AS id`;

/**
 * An order and its members: the resources that name it now, and those whose recent events named it. All
 * events of a member belong to the timeline, because some, such as refunds, seldom name the order.
 */
const WITH_MEMBERS = `${ITSELF}
  UNION SELECT kind, source, id FROM tangguh.resources WHERE order_id = :id
  UNION (SELECT kind, source, resource_id FROM tangguh.outcomes
         WHERE order_id = :id ${NEWEST_FIRST} LIMIT ${MAX_RANKED})`;

/**
 * SQL for an array that holds the `seq` of each of a timeline's latest events. As an array it is computed
 * once, and the caller reads those events by primary key. `LATERAL` gives each resource its own index
 * scan, and every scan of `outcomes` stops after `limit` rows, so a long history costs no more.
 *
 * It needs the parameters `:kind`, `:source` and `:id`, and with `afterCursor` those that `readPage` sets.
 */
export function latestEvents({ kind }: ResourceKey, limit: number, afterCursor: boolean): string {
  const latest = (table: string, condition: string): string => `(
    SELECT received_at, seq FROM tangguh.${table} t WHERE (${condition})
    ${afterCursor ? 'AND (received_at, seq) < (:cursorTime, :cursorSeq)' : ''}
    ${NEWEST_FIRST} LIMIT ${limit})`;
  const about = `(t.resource_id, t.kind) = (k.id, k.kind) AND k.source IN (t.source, '')`;
  const naming = kind === 'order' ? 't.order_id = :id' : 'false';
  // `seq > 0` is always true. It lets the planner read `work` by its primary key, which skips the empty
  // pages that a past backlog has left in the table.
  const waiting = `seq > 0 AND (${naming}
    OR (kind, CASE kind WHEN 'order' THEN '' ELSE source END, resource_id) IN (TABLE subjects))`;

  return `ARRAY(
    WITH subjects AS (${kind === 'order' ? WITH_MEMBERS : ITSELF})
    SELECT seq FROM (
      SELECT own.* FROM subjects k, LATERAL ${latest('outcomes', about)} own
      UNION ${latest('outcomes', naming)}
      UNION ${latest('work', waiting)}
    ) found ${NEWEST_FIRST} LIMIT ${limit})`;
}
