import { sqlFunction, SYNCHRONOUS_COMMIT } from '../../platform/database/sql-function.js';
import { lockLanes } from './lock-lanes.js';

const MAX_DELIVERIES = 2000;

const MATCHING_MESSAGES = `
  SELECT m.seq, m.deliveries
  FROM jsonb_to_recordset(subjects -> 'resources') AS k(kind text, source text, id text),
  LATERAL (SELECT * FROM tangguh.messages WHERE resource_id = k.id OFFSET 0) m
  WHERE m.kind = k.kind AND m.source = k.source AND m.resource IS NOT NULL
  UNION
  SELECT seq, deliveries FROM tangguh.messages
  WHERE event_seq = ANY (ARRAY(SELECT jsonb_array_elements_text(subjects -> 'events')::bigint))
  UNION
  SELECT seq, deliveries FROM tangguh.messages WHERE customer_id = subjects ->> 'customer_id'
  UNION
  SELECT seq, deliveries FROM tangguh.messages
  WHERE order_id = ANY (ARRAY(SELECT jsonb_array_elements_text(subjects -> 'order_ids')))`;

/**
 * One step of removing, for good, the bodies of messages and the answers to them. `subjects` is the JSON
 * of `MessageSubjects`. Call it until it gives 0; a dry run counts them all at once. A pending delivery
 * becomes dead, as there is nothing left to send.
 */
export const eraseMessages = sqlFunction<[subjects: string, dryRun: boolean], { erased: number }>(
  'erase_messages',
  {
    args: 'subjects jsonb, dry_run boolean, OUT erased int',
    returns: 'int',
    body: `DECLARE
      seqs bigint[]; ids bigint[]; endpoints int[];
    BEGIN
      SELECT count(*), array_agg(seq) INTO erased, seqs FROM (
        SELECT seq, sum(deliveries) OVER (ORDER BY seq) - deliveries AS earlier FROM (${MATCHING_MESSAGES}) matching) m
      WHERE dry_run OR earlier < ${MAX_DELIVERIES};
      IF dry_run OR erased = 0 THEN RETURN; END IF;

      PERFORM ${SYNCHRONOUS_COMMIT};
      SELECT array_agg(id), array_agg(DISTINCT endpoint) INTO ids, endpoints
      FROM tangguh.deliveries WHERE message = ANY (seqs);
      ${lockLanes('endpoints')};

      UPDATE tangguh.messages SET resource = NULL, customer_id = NULL, order_id = NULL, event_seq = NULL
      WHERE seq = ANY (seqs);
      DELETE FROM tangguh.queue WHERE delivery = ANY (ids);
      UPDATE tangguh.deliveries SET status = 'dead' WHERE id = ANY (ids) AND status || '' = 'pending';
      UPDATE tangguh.attempts SET response = NULL WHERE delivery = ANY (ids) AND response IS NOT NULL;
    END`,
  },
);
