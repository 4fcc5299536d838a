import { sqlFunction } from '../../platform/database/sql-function.js';
import type { Instant } from '../../platform/values/instant.js';

// A transaction gives its changes their `changed_at` before it commits, so a later time can be read before an
// earlier one. A program that polls would skip the earlier. So a transaction first says that it is about to
// take a time, in the key of a shared lock, which all can see at once. A poll reads only up to that time.

/** The `changed_at` of a resource that has changed and is not saved yet. */
export const UNSTAMPED = 'infinity';

/** The upper 16 bits of such a lock's key. The rest are Unix milliseconds. */
const STAMP_LOCK = 0x7467;

/** PL/pgSQL that sets `stamp`, given `shift_ms`. The clock is read again once the lock shows. */
export const TAKE_STAMP = `
  PERFORM pg_advisory_xact_lock_shared(
    (${STAMP_LOCK}::bigint << 48) + floor(extract(epoch FROM clock_timestamp()) * 1000)::bigint);
  stamp := clock_timestamp() + shift_ms * interval '1 ms';`;

export interface Committed {
  since: Instant;
  /** Every change before this time has been committed. */
  until: Instant;
  /** A transaction keeps `until` below `since`. */
  held: boolean;
}

/** Finds how far all changes are committed, up to `since`, which by default is now. */
export const stampsCommitted = sqlFunction<[since: Instant | null, shiftMs: number], Committed>(
  'stamps_committed',
  {
    args: 'INOUT since timestamptz, shift_ms float8, OUT until timestamptz, OUT held boolean',
    returns: 'record',
    body: `BEGIN
    -- The embedded database tells whole milliseconds, so its last change can have the time that it is now.
    PERFORM pg_sleep(0.001) WHERE since IS NULL;
    since := coalesce(since, clock_timestamp());
    SELECT least(since, to_timestamp(min(((classid::bigint & 65535) << 32) + objid::bigint) / 1000.0)) INTO until
    FROM pg_locks WHERE locktype = 'advisory' AND objsubid = 1 AND classid::bigint >> 16 = ${STAMP_LOCK}
      AND database = (SELECT oid FROM pg_database WHERE datname = current_database());
    held := until < since;
    until := until + shift_ms * interval '1 ms';
  END`,
  },
);
