import { sqlFunction, SYNCHRONOUS_COMMIT } from '../../platform/database/sql-function.js';
import { lockLanes } from './lock-lanes.js';

/** One call erases messages until they have this many deliveries together. */
const MAX_DELIVERIES = 2000;

// Each kind of subject has its own index, so each has its own branch of the UNION. An OR could use
// several indexes only in a bitmap scan, which is turned off.
// OFFSET 0 makes the first branch one lookup by `resource_id` for each resource, where a join could
// scan all messages. `= ANY (ARRAY(...))` does the same for `event_seq` and `order_id`.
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
 * Erases, for good, one batch of message bodies and of the endpoints' responses to them. `subjects`
 * is the JSON of `MessageSubjects`. Call it until it returns 0; a dry run counts all of them at
 * once. A pending delivery becomes dead, because there is nothing left to send.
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
      -- The keys are collected in arrays, so that each = ANY below is an index lookup and not a
      -- join.
      SELECT array_agg(id), array_agg(DISTINCT endpoint) INTO ids, endpoints
      FROM tangguh.deliveries WHERE message = ANY (seqs);
      ${lockLanes('endpoints')};

      UPDATE tangguh.messages SET resource = NULL, customer_id = NULL, order_id = NULL, event_seq = NULL
      WHERE seq = ANY (seqs);
      DELETE FROM tangguh.queue WHERE delivery = ANY (ids);
      -- status || '' hides the column from the indexes on status, which would read every pending
      -- delivery. That leaves the primary key.
      UPDATE tangguh.deliveries SET status = 'dead' WHERE id = ANY (ids) AND status || '' = 'pending';
      UPDATE tangguh.attempts SET response = NULL WHERE delivery = ANY (ids) AND response IS NOT NULL;
    END`,
  },
);
