import { sqlFunction } from '../../platform/database/sql-function.js';

const STEP = 500;

/** Whether the event `e` may yet need its body: it waits for the projector, a lookup or a replay. */
const WAITS = `coalesce((SELECT status FROM tangguh.outcomes WHERE seq = e.seq), 'pending')
  IN ('pending', 'quarantined', 'failed')`;

/**
 * One step along a table, from where the last one of any replica ended. `prune` is given the rows as
 * `due`. A replica that finds another at work has nothing to do, and says so with a null.
 */
function pruning(table: string, id: string, prune: string): string {
  return `DECLARE
    mark tangguh.pruned_until;
  BEGIN
    SELECT * INTO mark FROM tangguh.pruned_until WHERE subject = '${table}' FOR UPDATE SKIP LOCKED;
    IF NOT FOUND THEN RETURN; END IF;
    WITH due AS MATERIALIZED (
      SELECT seq, received_at, ${id} AS id FROM tangguh.${table}
      WHERE (received_at, ${id}) > (mark.received_at, mark.id) AND received_at < before
      ORDER BY received_at, ${id} LIMIT ${STEP}
    ), ${prune}, marked AS (
      UPDATE tangguh.pruned_until SET received_at = last.received_at, id = last.id
      FROM (SELECT * FROM due ORDER BY received_at DESC, id DESC LIMIT 1) last WHERE subject = '${table}'
    )
    SELECT count(*) = ${STEP} INTO more FROM due;
  END`;
}

const SIGNATURE = { args: 'before timestamptz, OUT more boolean', returns: 'boolean' };
type Step = { more: boolean | null };

export const pruneBodies = sqlFunction<[before: string], Step>('prune_bodies', {
  ...SIGNATURE,
  body: pruning(
    'events',
    'seq',
    `judged AS MATERIALIZED (SELECT seq, ${WAITS} AS waits FROM due e),
    spared AS (INSERT INTO tangguh.spared SELECT seq FROM judged WHERE waits ON CONFLICT DO NOTHING),
    pruned AS (
      UPDATE tangguh.events SET body = NULL
      WHERE seq = ANY (ARRAY(SELECT seq FROM judged WHERE NOT waits)) AND body IS NOT NULL)`,
  ),
});

/** Call it once the bodies are done: it keeps the receipts of the events that were spared there. */
export const pruneReceipts = sqlFunction<[before: string], Step>('prune_receipts', {
  ...SIGNATURE,
  body: pruning(
    'receipts',
    'id',
    `pruned AS (
      DELETE FROM tangguh.receipts r USING due WHERE (r.seq, r.id) = (due.seq, due.id)
        AND NOT EXISTS (SELECT FROM tangguh.spared WHERE seq = due.seq))`,
  ),
});

/** Prunes the spared events that wait no longer. `next` is the `after` of the next step, if any. */
export const pruneSpared = sqlFunction<[before: string, after: string], { next: string | null }>(
  'prune_spared',
  {
    args: 'before timestamptz, after bigint, OUT next bigint',
    returns: 'bigint',
    body: `DECLARE
      freed bigint[];
    BEGIN
      SELECT max(seq), array_agg(seq) FILTER (WHERE received_at < before AND NOT ${WAITS})
      INTO next, freed FROM (
        SELECT seq, (SELECT received_at FROM tangguh.events WHERE seq = s.seq) FROM tangguh.spared s
        WHERE seq > after ORDER BY seq LIMIT ${STEP} FOR UPDATE SKIP LOCKED) e;
      DELETE FROM tangguh.spared WHERE seq = ANY (freed);
      UPDATE tangguh.events SET body = NULL WHERE seq = ANY (freed) AND body IS NOT NULL;
      DELETE FROM tangguh.receipts WHERE seq = ANY (freed) AND received_at + interval '0' < before;
    END`,
  },
);
