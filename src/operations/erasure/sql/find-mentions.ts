import type { Kind } from '../../../domain/kinds/kinds.js';
import { sqlFunction } from '../../../platform/database/sql-function.js';

const MAX_EVENTS = 2000;
const MAX_BYTES = 8 * 2 ** 20;

/**
 * The body of the event `e`. If it was pruned, a message that forwards it may still have a copy.
 */
const BODY = `coalesce(e.body, (
  SELECT convert_to(resource, 'UTF8') FROM tangguh.messages WHERE event_seq = e.seq LIMIT 1))`;

/**
 * The condition for an event whose facts do not say whom it is about. One that asks for a lookup may
 * have a fact, but only with what that lookup needs.
 */
export const HAS_NO_STATE = '(facts IS NULL OR lookup_id IS NOT NULL)';

export interface Mention {
  seq: string;
  source: string;
  type: string | null;
  kind: Kind | null;
  resource_id: string | null;
  /** The event's facts or its `order_id` name the target, so its body need not be checked. */
  certain: boolean;
  /** Set if the event has no facts and its body contains a search term. */
  body: Buffer | null;
}

/**
 * Scans the next chunk of the log for events that may name a customer or an order. The last row only
 * marks where the chunk ends. At the end of the log there are no rows.
 *
 * - The inner `OFFSET 0` keeps the search for terms out of that subquery. Otherwise the expression for
 *   the body, with its search of `messages`, would be copied into the condition and run once more.
 * - The outer `OFFSET 0` keeps the search for terms inside the lateral subquery, whatever join the
 *   planner would choose. It thus runs only for the chunk's events that have no facts.
 */
export const findMentions = sqlFunction<
  [after: string, field: string, id: string, terms: string[]],
  Mention
>('find_mentions', {
  args: 'after bigint, field text, target text, terms text[]',
  returns:
    'TABLE (seq bigint, source text, type text, kind text, resource_id text, certain boolean, body bytea)',
  body: `DECLARE
    stated text := format('"%s":%s', field, to_json(target));
    last_seq bigint := (SELECT max(seq) FROM (
      SELECT seq, sum(size) OVER (ORDER BY seq) - size AS bytes_before FROM (
        SELECT seq, coalesce(octet_length(${BODY}), 0) AS size FROM tangguh.events e
        WHERE seq > after ORDER BY seq LIMIT ${MAX_EVENTS}) sized
      ) chunk WHERE bytes_before < ${MAX_BYTES});
  BEGIN
    RETURN QUERY
    SELECT * FROM (
      SELECT s.seq, s.source, e.type, s.kind, s.resource_id,
             (strpos(s.facts, stated) > 0 OR (field = 'order_id' AND s.order_id = target)) IS TRUE AS certain,
             e.body
      FROM tangguh.event_states s LEFT JOIN LATERAL (
        SELECT * FROM (
          SELECT type, ${BODY} AS body FROM tangguh.events e WHERE ${HAS_NO_STATE} AND seq = s.seq OFFSET 0
        ) held WHERE EXISTS (
          SELECT FROM unnest(terms) term WHERE position(convert_to(term, 'UTF8') IN body) > 0)
        OFFSET 0) e ON true
      WHERE s.seq > after AND s.seq <= last_seq
    ) found WHERE certain OR body IS NOT NULL
    UNION ALL SELECT last_seq, '', NULL, NULL, NULL, false, NULL WHERE last_seq IS NOT NULL;
  END`,
});
