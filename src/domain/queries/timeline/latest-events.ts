import type { ResourceKey } from '../../kinds/resource.js';
import { MAX_RANKED } from './timeline.dto.js';

const NEWEST_FIRST = 'ORDER BY received_at DESC, seq DESC';

const ITSELF = `SELECT CAST(:kind AS text) COLLATE "C" AS kind,
  CAST(:source AS text) COLLATE "C" AS source, CAST(:id AS text) COLLATE "C" AS id`;

/** Those that name the order now, and those that lately did. A refund seldom names it by itself. */
const WITH_MEMBERS = `${ITSELF}
  UNION SELECT kind, source, id FROM tangguh.resources WHERE order_id = :id
  UNION (SELECT kind, source, resource_id FROM tangguh.outcomes
         WHERE order_id = :id ${NEWEST_FIRST} LIMIT ${MAX_RANKED})`;

/**
 * SQL for an array of the `seq`s of a timeline's latest events. Each branch stops after `limit`, so
 * a long history costs no more. It takes the key's members as parameters, and those of `readPage`.
 */
export function latestEvents({ kind }: ResourceKey, limit: number, afterCursor: boolean): string {
  const latest = (table: string, condition: string): string => `(
    SELECT received_at, seq FROM tangguh.${table} t WHERE (${condition})
    ${afterCursor ? 'AND (received_at, seq) < (:cursorTime, :cursorSeq)' : ''}
    ${NEWEST_FIRST} LIMIT ${limit})`;
  const about = `(t.resource_id, t.kind) = (k.id, k.kind) AND k.source IN (t.source, '')`;
  const naming = kind === 'order' ? 't.order_id = :id' : 'false';
  // A backlog leaves empty pages in `work`, which a walk along its primary key skips.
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
