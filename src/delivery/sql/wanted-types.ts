import { LOCKS } from '../../platform/database/advisory-locks.js';
import { sqlFunction } from '../../platform/database/sql-function.js';

/**
 * Run this before creating an endpoint or changing its event types or mode. It waits for the transactions
 * that have already chosen their messages by the old subscriptions, so that none of them commits
 * after the API has confirmed the change.
 */
export const LOCK_SUBSCRIPTIONS = `SELECT pg_advisory_xact_lock(${LOCKS.subscriptions}, 0)`;

export interface WantedTypes {
  /** The types that have a subscriber. */
  wanted: string[];
  /** Whether any endpoint subscribes to forwarded bodies (`raw.*`). */
  raw: boolean;
  /** The number of endpoints, which is the most deliveries that one message can have. */
  endpoints: number;
}

/** Tells which of `types` have a subscriber. Its shared lock makes `LOCK_SUBSCRIPTIONS` wait. */
export const wantedTypes = sqlFunction<[types: string[]], WantedTypes>('wanted_types', {
  args: 'types text[], OUT wanted text[], OUT raw boolean, OUT endpoints int',
  returns: 'record',
  body: `BEGIN
    PERFORM pg_advisory_xact_lock_shared(${LOCKS.subscriptions}, 0);
    SELECT ARRAY(SELECT t FROM unnest(types) t WHERE EXISTS (SELECT FROM tangguh.subscribers(t))),
           coalesce(bool_or(raw_patterns <> '{}'), false), count(*)
    INTO wanted, raw, endpoints FROM tangguh.endpoints WHERE NOT deleted;
  END`,
});
