import type { Kind } from '../../../domain/kinds/kinds.js';
import { sqlFunction } from '../../../platform/database/sql-function.js';

const MAX_EVENTS = 2000;
const MAX_BYTES = 8 * 2 ** 20;

/** The body of the event `e`. Once that is pruned, a message that forwards it may still hold it. */
const BODY = `coalesce(e.body, (
  SELECT convert_to(resource, 'UTF8') FROM tangguh.messages WHERE event_seq = e.seq LIMIT 1))`;

export interface Mention {
  seq: string;
  source: string;
  type: string | null;
  kind: Kind | null;
  resource_id: string | null;
  /** Its facts or its order say so. */
  certain: boolean;
  /** Set if it gave no facts, and has a needle in it. */
  body: Buffer | null;
}

/**
 * Reads on through the log for events that may name a customer or an order. The last row is always
 * the end of the stretch, whether it names one or not; there are no rows at the end of the log.
 */
export const findMentions = sqlFunction<
  [after: string, field: string, id: string, needles: string[]],
  Mention
>('find_mentions', {
  args: 'after bigint, field text, subject text, needles text[]',
  returns:
    'TABLE (seq bigint, source text, type text, kind text, resource_id text, certain boolean, body bytea)',
  body: `DECLARE
    stated text := format('"%s":%s', field, to_json(subject));
    last_seq bigint := (SELECT max(seq) FROM (
      SELECT seq, sum(size) OVER (ORDER BY seq) - size AS bytes_before FROM (
        SELECT seq, coalesce(octet_length(${BODY}), 0) AS size FROM tangguh.events e
        WHERE seq > after ORDER BY seq LIMIT ${MAX_EVENTS}) sized
      ) stretch WHERE bytes_before < ${MAX_BYTES});
  BEGIN
    RETURN QUERY
    SELECT * FROM (
      SELECT s.seq, s.source, e.type, s.kind, s.resource_id,
             (strpos(s.facts, stated) > 0 OR (field = 'order_id' AND s.order_id = subject)) IS TRUE AS certain,
             e.body
      FROM tangguh.event_states s LEFT JOIN LATERAL (
        SELECT * FROM (
          SELECT type, ${BODY} AS body FROM tangguh.events e WHERE s.facts IS NULL AND seq = s.seq OFFSET 0
        ) held WHERE EXISTS (
          SELECT FROM unnest(needles) needle WHERE position(convert_to(needle, 'UTF8') IN body) > 0)
        OFFSET 0) e ON true
      WHERE s.seq > after AND s.seq <= last_seq
    ) found WHERE certain OR body IS NOT NULL
    UNION ALL SELECT last_seq, '', NULL, NULL, NULL, false, NULL WHERE last_seq IS NOT NULL;
  END`,
});
