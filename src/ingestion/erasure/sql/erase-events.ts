import { sqlFunction } from '../../../platform/database/sql-function.js';

/**
 * Removes the senders' text from locked events: their bodies and their details. Their facts are replaced
 * with the stripped ones that are given. An event whose lookup has ended also loses that lookup's type and
 * id, so that a resend asks the provider nothing.
 */
export const eraseEvents = sqlFunction<[stripped: string]>('erase_events', {
  args: 'stripped jsonb',
  returns: 'void',
  body: `DECLARE
    seqs bigint[] := ARRAY(SELECT seq FROM jsonb_to_recordset(stripped) AS s(seq bigint));
  BEGIN
    -- "= ANY" reads only the batch, and each row finds its facts by position, which needs no join.
    UPDATE tangguh.work SET facts = stripped -> (array_position(seqs, seq) - 1) ->> 'facts', details = NULL
    WHERE seq = ANY (seqs);
    UPDATE tangguh.outcomes SET facts = stripped -> (array_position(seqs, seq) - 1) ->> 'facts', details = NULL,
      lookup_type = CASE WHEN status = 'pending' THEN lookup_type END,
      lookup_id = CASE WHEN status = 'pending' THEN lookup_id END
    WHERE seq = ANY (seqs);
    UPDATE tangguh.events SET body = NULL, erased = true WHERE seq = ANY (seqs);
  END`,
});
