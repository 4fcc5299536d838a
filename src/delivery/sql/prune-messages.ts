import { sqlFunction } from '../../platform/database/sql-function.js';
import { bytesBefore, MAX_STEP_BYTES } from '../../platform/database/steps.js';

const MAX_MESSAGES = 1000;
const MAX_DELIVERIES = 2000;

export interface PruneResult {
  removed: number;
  /** The `after` of the next step; `null` when no older message is left to look at. */
  next: string | null;
}

/**
 * Deletes one batch of the messages that were delivered to all their endpoints before a time, with
 * their deliveries and attempts. A message with a pending or dead delivery stays. Start with
 * `after` at `'0'`. Event ids that applications chose stay in `published_ids`, so a repeat is still
 * recognised.
 */
export const pruneMessages = sqlFunction<[before: string, after: string], PruneResult>(
  'prune_messages',
  {
    args: 'before timestamptz, after bigint, OUT removed int, OUT next bigint',
    returns: 'record',
    body: `DECLARE
    old bigint[];
  BEGIN
    -- created_at has no index of its own, so it is tested after the LIMIT. In the WHERE clause, it
    -- would make the last batch read all newer messages.
    SELECT array_agg(seq) FILTER (WHERE created_at < before), max(seq) INTO old, next FROM (
      SELECT seq, created_at, sum(deliveries) OVER (ORDER BY seq) - deliveries AS earlier,
        ${bytesBefore('resource', 'seq')} + ${bytesBefore('context', 'seq')} AS earlier_bytes
      FROM tangguh.messages WHERE seq > after ORDER BY seq LIMIT ${MAX_MESSAGES}) m
    WHERE earlier < ${MAX_DELIVERIES} AND earlier_bytes < ${MAX_STEP_BYTES};
    IF old IS NULL THEN next := NULL; END IF;

    -- With these rows locked, a concurrent retry has either committed, and the next statement sees
    -- it, or it waits and then finds the delivery gone.
    -- status || '' hides the column from the indexes on status, which would read every delivered
    -- row. That leaves the index on message.
    PERFORM FROM tangguh.deliveries WHERE message = ANY (old) AND status || '' = 'delivered' FOR UPDATE;

    -- OFFSET 0 keeps NOT EXISTS from becoming an anti-join, so it stays one lookup in the index on
    -- message for each message. Each = ANY is an index lookup, where a join could scan the table.
    WITH messages AS (
      DELETE FROM tangguh.messages m WHERE seq = ANY (old) AND NOT EXISTS (
        SELECT FROM tangguh.deliveries d WHERE message = m.seq AND (status <> 'delivered' OR (
          SELECT started_at FROM tangguh.attempts WHERE (delivery, number) = (d.id, d.attempt_count)
        ) >= before) OFFSET 0)
      RETURNING seq
    ), deliveries AS (
      DELETE FROM tangguh.deliveries WHERE message = ANY (ARRAY(SELECT seq FROM messages)) RETURNING id
    ), attempts AS (
      DELETE FROM tangguh.attempts WHERE delivery = ANY (ARRAY(SELECT id FROM deliveries))
    )
    SELECT count(*) INTO removed FROM messages;
  END`,
  },
);
