import { sqlFunction } from '../../platform/database/sql-function.js';
import { type Lookup, PRIORITY } from '../lookup.js';

/** Leases due lookups: for each `{source, free}` whose provider has not asked for a pause, `free` at most. */
export const claimLookups = sqlFunction<[lanes: string, now: Date, leaseEnd: Date], Lookup>(
  'claim_lookups',
  {
    args: 'lanes jsonb, at timestamptz, lease_end timestamptz',
    returns: 'SETOF tangguh.lookups',
    body: `DECLARE
      lane record;
      taken int;
    BEGIN
      FOR lane IN SELECT * FROM jsonb_to_recordset(lanes) AS given(source text, free int) LOOP
        CONTINUE WHEN EXISTS (SELECT FROM tangguh.api_turns WHERE source = lane.source AND paused_until > at);
        FOR rank IN ${PRIORITY.urgent}..${PRIORITY.bulk} LOOP
          RETURN QUERY
          UPDATE tangguh.lookups l SET claim = gen_random_uuid(), due_at = lease_end
          WHERE ctid = ANY (ARRAY(
            SELECT ctid FROM tangguh.lookups
            WHERE source = lane.source AND priority = rank AND due_at <= at
            ORDER BY due_at LIMIT lane.free FOR UPDATE SKIP LOCKED))
          RETURNING l.*;
          GET DIAGNOSTICS taken = ROW_COUNT;
          lane.free := lane.free - taken;
        END LOOP;
      END LOOP;
    END`,
  },
);
