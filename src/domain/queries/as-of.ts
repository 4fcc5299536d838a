import { PROJECTED_STATUSES } from '../../ingestion/event-status.js';
import type { Sql } from '../../platform/database/sql.js';
import type { Instant } from '../../platform/values/instant.js';
import type { Resource, ResourceKey } from '../kinds/resource.js';
import { resolve } from '../resolve/resolve.js';
import { byResource, type LoggedFacts, parseFacts, type Unparsed } from './logged-facts.js';

interface PastEvent extends LoggedFacts {
  changed: boolean;
  changed_order: boolean;
}

/**
 * The projected events, received by the time `$4`, of one resource. For an order, those of its payments
 * and invoices too. An order's key has an empty source, and matches the events of every source.
 *
 * `LATERAL` with `OFFSET 0` reads each resource's events through the index on `resource_id`. With a plain
 * join, the planner could start from the index on status and time, which holds every event.
 */
const EVENTS_BY_THEN = `
  SELECT o.* FROM (
    SELECT $1::text COLLATE "C" AS kind, $2::text COLLATE "C" AS source, $3::text COLLATE "C" AS id
    UNION SELECT kind, source, resource_id FROM tangguh.outcomes
          WHERE $1 = 'order' AND order_id = $3 AND kind <> 'order' AND received_at <= $4
  ) k, LATERAL (
    SELECT seq, source, event_id, kind, resource_id, received_at, facts,
           changes IS NOT NULL AS changed, order_changes IS NOT NULL AS changed_order
    FROM tangguh.outcomes
    WHERE (resource_id, kind) = (k.id, k.kind) AND k.source IN (source, '')
      AND received_at <= $4 AND status IN ${PROJECTED_STATUSES} OFFSET 0
  ) o ORDER BY received_at`;

/**
 * Resolves a resource from only the events that had been received by `time`. An order is resolved with
 * the members that it had then.
 */
export async function resourceAsOf(
  sql: Sql,
  key: ResourceKey,
  time: Instant,
): Promise<Resource | undefined> {
  const { kind, source, id } = key;
  const rows = await sql.query<Unparsed<PastEvent>>(EVENTS_BY_THEN, [kind, source, id, time]);
  const events = rows.map(parseFacts<PastEvent>);
  const members = byResource(events.filter((event) => event.kind !== kind))
    .flatMap((member) => resolved(member.key, member.history) ?? [])
    .filter(({ order_id }) => order_id === id);
  return resolved(key, events, members);
}

/**
 * Resolves one resource. Past revisions are not stored, so `revision` is the number of events that changed
 * it, and `changed_at` is when the last of those was received.
 */
function resolved(
  key: ResourceKey,
  events: PastEvent[],
  members?: Resource[],
): Resource | undefined {
  const isOwn = ({ kind }: PastEvent): boolean => kind === key.kind;
  const { state } = resolve(key.kind, events.filter(isOwn), members);
  const changes = events.filter((event) => (isOwn(event) ? event.changed : event.changed_order));
  const last = changes.at(-1) ?? events[0];
  if (!state || !last) return undefined;
  return { ...key, ...state, revision: changes.length || 1, changed_at: last.received_at };
}
