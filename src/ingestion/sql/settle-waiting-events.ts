import { sqlFunction } from '../../platform/database/sql-function.js';

/** Gives a new status to the events that wait for one lookup. */
export const settleWaitingEvents = sqlFunction<[settlement: string]>('settle_waiting_events', {
  args: 'settlement jsonb',
  returns: 'void',
  body: `DECLARE
    s record;
  BEGIN
    SELECT * INTO s FROM jsonb_to_record(settlement)
      AS given(source text, type text, id text, status text, reason text, details text);
    UPDATE tangguh.outcomes SET status = s.status, reason = s.reason, details = s.details
    WHERE status = 'pending' AND lookup_id = s.id AND (source, lookup_type) = (s.source, s.type);
  END`,
});
