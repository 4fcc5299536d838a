import { sqlFunction } from '../../../../platform/database/sql-function.js';
import { SUM_SECONDS } from '../spans.js';
import { eachSum, SUM_NAMES } from './sum-columns.js';

/** Moves some rows of `pending_sums` into the sums of every length, and says how many. */
export const mergePendingSums = sqlFunction<[atMost: number], { merged: number }>(
  'merge_pending_sums',
  {
    args: 'at_most int, OUT merged int',
    returns: 'int',
    body: `DECLARE
    emptied tid[];
  BEGIN
    WITH taken AS (
      DELETE FROM tangguh.pending_sums WHERE ctid = ANY (ARRAY(
        SELECT ctid FROM tangguh.pending_sums ORDER BY starts_at LIMIT at_most FOR UPDATE SKIP LOCKED))
      RETURNING *
    ), written AS (
      INSERT INTO tangguh.movement_sums AS s (seconds, starts_at, source, currency, mode, movements, ${SUM_NAMES})
      SELECT seconds, date_bin(seconds * interval '1 second', starts_at, 'epoch'), source, currency, mode,
        sum(movements), ${eachSum((_, contribution) => `sum(${contribution})`)}
      FROM taken, unnest(ARRAY[${SUM_SECONDS.join(', ')}]) seconds
      -- The rows are written in one order, so that replicas that merge at once do not deadlock.
      GROUP BY 1, 2, 3, 4, 5 ORDER BY 1, 2, 3, 4, 5
      ON CONFLICT (seconds, starts_at, source, currency, mode) DO UPDATE
      SET movements = s.movements + excluded.movements,
        ${eachSum((name) => `${name} = s.${name} + excluded.${name}`)}
      RETURNING ctid, 0 = ALL (ARRAY[movements, ${SUM_NAMES}]) AS is_empty
    )
    SELECT (SELECT count(*) FROM taken), ARRAY(SELECT ctid FROM written WHERE is_empty)
    INTO merged, emptied;

    DELETE FROM tangguh.movement_sums WHERE ctid = ANY (emptied);
  END`,
  },
);
