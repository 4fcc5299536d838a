import { LOCKS } from '../../platform/database/advisory-locks.js';
import { sqlFunction } from '../../platform/database/sql-function.js';

/**
 * Whoever changes what endpoints subscribe to runs this first. It waits for the transactions that have
 * already decided which messages to write, so none of them commits after the change is answered.
 */
export const LOCK_SUBSCRIPTIONS = `SELECT pg_advisory_xact_lock(${LOCKS.subscriptions}, 0)`;

export interface WantedTypes {
  /** The types that have a subscriber. */
  wanted: string[];
  /** Some endpoint subscribes to forwarded bodies. */
  raw: boolean;
  /** How many there are: the most deliveries that one message can have. */
  endpoints: number;
}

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
