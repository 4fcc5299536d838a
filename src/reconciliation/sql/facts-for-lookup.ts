import { sqlFunction } from '../../platform/database/sql-function.js';

const MAX_EVENTS = 20;
const LATEST = `ORDER BY received_at DESC, seq DESC LIMIT ${MAX_EVENTS}`;

/**
 * Gives the facts of the events that can tell a lookup where to ask: those that wait for it, the latest
 * about its resource, and for an order, the latest that name it. `subject` is the resource's id, which
 * for an order has the source's prefix.
 */
export const factsForLookup = sqlFunction<
  [source: string, type: string, id: string, subject: string],
  { facts: string | null }
>('facts_for_lookup', {
  args: 'name text, given_type text, given_id text, subject text',
  returns: 'TABLE (facts text)',
  body: `BEGIN
    RETURN QUERY
    SELECT o.facts FROM tangguh.outcomes o
    WHERE status = 'pending' AND lookup_id = given_id AND (source, lookup_type) = (name, given_type)
    LIMIT ${MAX_EVENTS};
    RETURN QUERY
    SELECT o.facts FROM tangguh.outcomes o
    WHERE resource_id = subject AND (source, kind) = (name, given_type) ${LATEST};
    IF given_type = 'order' THEN
      RETURN QUERY
      SELECT o.facts FROM tangguh.outcomes o WHERE order_id = subject AND source = name ${LATEST};
    END IF;
  END`,
});
