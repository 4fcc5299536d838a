import type { Database } from './database.js';

/**
 * These modes keep writers out. Those of vacuum, of a dump and of ordinary statements do not. A session
 * that waits for a row has a lock with such a mode too, but its `locktype` is `tuple`.
 */
const TABLE_LOCK = `
  SELECT format('the table %s is locked by the session with process id %s', c.oid::regclass, pid) AS details
  FROM pg_locks l JOIN pg_class c ON c.oid = l.relation
  WHERE granted AND locktype = 'relation'
    AND mode IN ('ShareLock', 'ShareRowExclusiveLock', 'ExclusiveLock', 'AccessExclusiveLock')
    AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
    AND relnamespace = 'tangguh'::regnamespace AND relkind = 'r'
  ORDER BY relname LIMIT 1`;

/** Says which of Tangguh's tables someone has locked as a whole, if any. */
export async function describeTableLock(database: Database): Promise<string | undefined> {
  return (await database.query<{ details: string }>(TABLE_LOCK))[0]?.details;
}
