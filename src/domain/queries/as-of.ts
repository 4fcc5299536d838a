import { PROJECTED_STATUSES } from '../../ingestion/event-status.js';
import type { Sql } from '../../platform/database/sql.js';
import { compareInstants, type Instant } from '../../platform/values/instant.js';
import { keyText, type Resource, type ResourceKey } from '../kinds/resource.js';
import { findWithoutLocks } from '../projection/links/link-loader.js';
import { guessSearch, isMember, namedKey } from '../projection/links/link-search.js';
import { unlinked } from '../resolve/money/links.js';
import { resolveAll } from '../resolve/resolve-all.js';
import { resolve } from '../resolve/resolve.js';
import { byResource, type LoggedFacts, parseFacts, type Unparsed } from './logged-facts.js';

interface PastEvent extends LoggedFacts {
  changed: boolean;
  changed_order: boolean;
}

/** The payments and invoices that an event had named the order `$1` for, by the time `$2`. */
const MEMBERS_BY_THEN = `
  SELECT DISTINCT kind, source, resource_id AS id FROM tangguh.outcomes
  WHERE order_id = $1 AND kind <> 'order' AND received_at <= $2`;

/**
 * The projected events of some resources that were received by the time `$2`. An order's key has an empty
 * source, and matches the events of every source.
 *
 * `LATERAL` with `OFFSET 0` reads each resource's events through the index on `resource_id`. With a plain
 * join, the planner could start from the index on status and time, which holds every event.
 */
const EVENTS_BY_THEN = `
  SELECT o.* FROM jsonb_to_recordset($1) AS k(kind text COLLATE "C", source text COLLATE "C", id text COLLATE "C"),
  LATERAL (
    SELECT seq, source, event_id, kind, resource_id, received_at, facts,
           changes IS NOT NULL AS changed, order_changes IS NOT NULL AS changed_order
    FROM tangguh.outcomes
    WHERE (resource_id, kind) = (k.id, k.kind) AND k.source IN (source, '')
      AND received_at <= $2 AND status IN ${PROJECTED_STATUSES} OFFSET 0
  ) o`;

/** The invoices that some payments have today. */
const INVOICES_TODAY = `
  SELECT 'invoice' AS kind, r.source, r.invoice_id AS id
  FROM jsonb_to_recordset($1) AS k(kind text COLLATE "C", source text COLLATE "C", id text COLLATE "C"),
  LATERAL (SELECT * FROM tangguh.resources WHERE id = k.id OFFSET 0) r
  WHERE (r.kind, r.source) = (k.kind, k.source) AND r.invoice_id IS NOT NULL`;

/**
 * Resolves a resource from only the events that had been received by `time`, with the links and members
 * that it had then. Past revisions are not stored, so `revision` is the number of events that changed it,
 * and `changed_at` is when the last of those was received.
 */
export async function resourceAsOf(
  sql: Sql,
  key: ResourceKey,
  time: Instant,
): Promise<Resource | undefined> {
  const members =
    key.kind === 'order' ? await sql.query<ResourceKey>(MEMBERS_BY_THEN, [key.id, time]) : [];
  const histories = await historiesWithLinks(sql, [key, ...members], time);
  const state = resolveAll(histories).states.get(keyText(key));

  const events = histories
    .flatMap((history) => history.events)
    .sort((a, b) => compareInstants(a.received_at, b.received_at));
  const changes = events.filter(({ kind, resource_id, changed, changed_order }) =>
    kind === key.kind ? changed && resource_id === key.id : key.kind === 'order' && changed_order,
  );
  const last = changes.at(-1) ?? events[0];
  if (!state || !last) return undefined;
  const record = { unannounced: null, covered_before_upgrade: null };
  return { ...state, ...record, revision: changes.length || 1, changed_at: last.received_at };
}

/** The past events of `keys`, and of all that were or are linked to them, or could be by a guess. */
async function historiesWithLinks(
  sql: Sql,
  keys: ResourceKey[],
  time: Instant,
): Promise<{ key: ResourceKey; events: PastEvent[] }[]> {
  const histories = [];
  const seen = new Set<string>();
  for (let wanted = keys; ;) {
    const unseen = wanted.filter((key) => !seen.has(keyText(key)) && seen.add(keyText(key)));
    if (unseen.length === 0) return histories;
    const rows = await sql.query<Unparsed<PastEvent>>(EVENTS_BY_THEN, [
      JSON.stringify(unseen),
      time,
    ]);
    const found = byResource(rows.map(parseFacts<PastEvent>));
    for (const history of found) histories.push(history);

    const owns = found
      .filter(({ key }) => isMember(key))
      .flatMap(({ key, events }) => unlinked(key, resolve(key.kind, events)));
    if (owns.length === 0) return histories;
    const searches = owns.flatMap((own) => [own.key, guessSearch(own) ?? []].flat());
    wanted = [
      ...owns.flatMap(({ key, state }) => namedKey(key, state)),
      ...(await sql.query<ResourceKey>(INVOICES_TODAY, [
        JSON.stringify(owns.map(({ key }) => key)),
      ])),
      ...(await findWithoutLocks(sql, searches)),
    ].map(({ kind, source, id }) => ({ kind, source, id }));
  }
}
