import { sqlFunction } from '../../platform/database/sql-function.js';

/**
 * Removes the senders' text from events: their bodies, their details and the bodies of their resends.
 * Their facts are replaced with the stripped ones that are given. An event whose lookup has ended also
 * loses that lookup's type and id, because a resend would otherwise fetch the erased data again.
 */
export const eraseEvents = sqlFunction<[stripped: string]>('erase_events', {
  args: 'stripped jsonb',
  returns: 'void',
  body: `DECLARE
    seqs bigint[] := ARRAY(SELECT seq FROM jsonb_to_recordset(stripped) AS s(seq bigint));
  BEGIN
    UPDATE tangguh.work w SET facts = s.facts, details = NULL
    FROM jsonb_to_recordset(stripped) AS s(seq bigint, facts text) WHERE w.seq = s.seq;
    UPDATE tangguh.outcomes o SET facts = s.facts, details = NULL,
      lookup_type = CASE WHEN status = 'pending' THEN lookup_type END,
      lookup_id = CASE WHEN status = 'pending' THEN lookup_id END
    FROM jsonb_to_recordset(stripped) AS s(seq bigint, facts text) WHERE o.seq = s.seq;
    UPDATE tangguh.events SET body = NULL, erased = true WHERE seq = ANY (seqs);
    UPDATE tangguh.receipts SET body = NULL WHERE seq = ANY (seqs) AND body IS NOT NULL;
  END`,
});
