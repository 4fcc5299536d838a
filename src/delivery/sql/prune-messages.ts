import { sqlFunction } from '../../platform/database/sql-function.js';

const MAX_MESSAGES = 1000;
const MAX_DELIVERIES = 2000;

export interface PruneResult {
  removed: number;
  /** The `after` of the next step; `null` when no older message is left to look at. */
  next: string | null;
}

/**
 * One step of removing the messages, with their deliveries and attempts, that every endpoint had taken
 * before a time. One with a pending or dead delivery stays. Start with `after` at `'0'`. The event ids
 * that applications chose are kept elsewhere, so they are still known as repeated.
 */
export const pruneMessages = sqlFunction<[before: string, after: string], PruneResult>(
  'prune_messages',
  {
    args: 'before timestamptz, after bigint, OUT removed int, OUT next bigint',
    returns: 'record',
    body: `DECLARE
    old bigint[];
  BEGIN
    SELECT array_agg(seq) FILTER (WHERE created_at < before), max(seq) INTO old, next FROM (
      SELECT seq, created_at, sum(deliveries) OVER (ORDER BY seq) - deliveries AS earlier
      FROM tangguh.messages WHERE seq > after ORDER BY seq LIMIT ${MAX_MESSAGES}) m
    WHERE earlier < ${MAX_DELIVERIES};
    IF old IS NULL THEN next := NULL; END IF;

    -- A retry that comes now either is seen by the next statement, or finds nothing.
    PERFORM FROM tangguh.deliveries WHERE message = ANY (old) AND status || '' = 'delivered' FOR UPDATE;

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
