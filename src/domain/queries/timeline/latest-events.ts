import type { Kind } from '../../kinds/kinds.js';
import type { ResourceKey } from '../../kinds/resource.js';
import { MAX_RANKED } from './timeline.dto.js';

const NEWEST_FIRST = 'ORDER BY received_at DESC, seq DESC';

const ITSELF = `SELECT CAST(:kind AS text) COLLATE "C" AS kind,
  CAST(:source AS text) COLLATE "C" AS source, CAST(:id AS text) COLLATE "C" AS id`;

/** The most payments, and the most invoices, whose every event is in an order's timeline. */
const MAX_MEMBERS = 1000;

/**
 * Replicas set `received_at` before they append an event, so its order can differ a little from that of `seq`.
 * A search by `seq` therefore reads this many movements too many, on each side of the page.
 */
const SEQ_MARGIN = 1000;

/** `BETWEEN` with this `ORDER BY` leaves only the index on `order_id` to give the sort order. */
const newestMembers = (kind: Kind): string => `(
  SELECT kind, source, id FROM tangguh.resources
  WHERE order_id BETWEEN :id AND :id AND kind BETWEEN '${kind}' AND '${kind}'
  ORDER BY order_id DESC, kind DESC, seq DESC LIMIT ${MAX_MEMBERS})`;

/**
 * An order and its members: the resources that name it now, and those whose recent events named it. All
 * events of a member belong to the timeline, because some, such as refunds, seldom name the order.
 */
const WITH_MEMBERS = `${ITSELF}
  UNION ${newestMembers('payment')} UNION ${newestMembers('invoice')}
  UNION (SELECT kind, source, resource_id FROM tangguh.outcomes
         WHERE order_id = :id ${NEWEST_FIRST} LIMIT ${MAX_RANKED})`;

/**
 * SQL for the `seq` of the events that told of a resource's movements. They may be about a linked
 * payment, or about an older member of a large order. A payment's are all its own.
 */
function movementEvents(kind: Kind, limit: number, afterCursor: boolean): string | undefined {
  const select = 'SELECT DISTINCT event_seq FROM tangguh.movement_rows WHERE';
  if (kind === 'invoice') return `${select} invoice_id = :id AND source = :source`;
  if (kind !== 'order') return undefined;

  // `event_seq > 0` is always true. It is the condition of the index that gives this sort order.
  const ofOrder = `${select} order_id = :id AND event_seq > 0`;
  const newestFirst = `ORDER BY event_seq DESC LIMIT ${limit + SEQ_MARGIN}`;
  if (!afterCursor) return `${ofOrder} ${newestFirst}`;
  return `(${ofOrder} AND event_seq < :cursorSeq ${newestFirst})
    UNION ALL (${ofOrder} AND event_seq > :cursorSeq ORDER BY event_seq LIMIT ${SEQ_MARGIN})`;
}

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
  const moving = movementEvents(kind, limit, afterCursor);

  return `ARRAY(
    WITH subjects AS (${kind === 'order' ? WITH_MEMBERS : ITSELF})
    SELECT seq FROM (
      SELECT own.* FROM subjects k, LATERAL ${latest('outcomes', about)} own
      UNION ${latest('outcomes', naming)}
      UNION ${latest('work', waiting)}
      ${moving ? `UNION ${latest('outcomes', `seq = ANY (ARRAY(${moving}))`)}` : ''}
    ) found ${NEWEST_FIRST} LIMIT ${limit})`;
}
