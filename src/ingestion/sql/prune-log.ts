import { sqlFunction } from '../../platform/database/sql-function.js';
import { bytesBefore, MAX_STEP_BYTES } from '../../platform/database/steps.js';

const STEP = 500;

/**
 * Whether the event `e` may still need its body, because it waits for the projector, a lookup, a
 * replay or a restore. It is a subquery and not a join, so that each outcome is read by its primary key.
 */
const WAITS = `coalesce((SELECT status IN ('pending', 'quarantined', 'failed') OR reason IS NOT DISTINCT FROM 'voided'
  FROM tangguh.outcomes WHERE seq = e.seq), true)`;

/**
 * The body of a function that prunes the next `STEP` rows of a table. All replicas share the position
 * in `pruned_until`. `prune` is a list of CTEs, which find those rows in `due`. The result `more` says
 * whether rows may be left, and is null if another replica is pruning the table.
 */
function pruning(table: string, id: string, prune: string): string {
  return `DECLARE
    mark tangguh.pruned_until;
  BEGIN
    SELECT * INTO mark FROM tangguh.pruned_until WHERE subject = '${table}' FOR UPDATE SKIP LOCKED;
    IF NOT FOUND THEN RETURN; END IF;
    -- MATERIALIZED reads the step's rows once, for all the CTEs that use them.
    WITH old AS MATERIALIZED (
      SELECT seq, received_at, ${id} AS id, ${bytesBefore('body', `received_at, ${id}`)} AS earlier
      FROM tangguh.${table}
      WHERE (received_at, ${id}) > (mark.received_at, mark.id) AND received_at < before
      ORDER BY received_at, ${id} LIMIT ${STEP}
    ), due AS MATERIALIZED (
      SELECT * FROM old WHERE earlier < ${MAX_STEP_BYTES}
    ), ${prune}, marked AS (
      UPDATE tangguh.pruned_until SET received_at = last.received_at, id = last.id
      FROM (SELECT * FROM due ORDER BY received_at DESC, id DESC LIMIT 1) last WHERE subject = '${table}'
    )
    SELECT count(*) = ${STEP} OR coalesce(max(earlier), 0) >= ${MAX_STEP_BYTES} INTO more FROM old;
  END`;
}

const SIGNATURE = { args: 'before timestamptz, OUT more boolean', returns: 'boolean' };
type Step = { more: boolean | null };

/**
 * Removes old bodies, and notes in `spared` the events that still need theirs. `MATERIALIZED` reads each
 * event's outcome once for both uses, and `= ANY` updates by primary key where a join might read the log.
 */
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

/** Deletes old receipts, except those of spared events. Call it after `pruneBodies`, which spares them. */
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

/**
 * Prunes the bodies and receipts of spared events that no longer wait. Pass `next` as `after` in the
 * following call, until it is null.
 */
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
        SELECT s.seq, received_at, ${bytesBefore('body', 's.seq')} AS earlier FROM (
          SELECT seq FROM tangguh.spared WHERE seq > after ORDER BY seq LIMIT ${STEP} FOR UPDATE SKIP LOCKED) s
        -- OFFSET 0 keeps this one lookup by primary key per row.
        LEFT JOIN LATERAL (SELECT received_at, body FROM tangguh.events WHERE seq = s.seq OFFSET 0) logged ON true) e
      WHERE earlier < ${MAX_STEP_BYTES};
      DELETE FROM tangguh.spared WHERE seq = ANY (freed);
      UPDATE tangguh.events SET body = NULL WHERE seq = ANY (freed) AND body IS NOT NULL;
      -- "+ interval '0'" hides received_at from its index, which would read every old receipt.
      DELETE FROM tangguh.receipts WHERE seq = ANY (freed) AND received_at + interval '0' < before;
    END`,
  },
);
