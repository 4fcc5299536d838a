import { sqlFunction } from '../../platform/database/sql-function.js';
import { lockLanes } from './lock-lanes.js';

const STEP = 1000;

/** Removes some of a deleted endpoint's deliveries, from a time on. Gives where to go on, if anywhere. */
export const purgeDeliveries = sqlFunction<
  [endpoint: number, from: string],
  { next: string | null }
>('purge_deliveries', {
  args: 'its int, since timestamptz, OUT next timestamptz',
  returns: 'timestamptz',
  body: `DECLARE
      ids bigint[];
    BEGIN
      ${lockLanes('ARRAY[its]')};
      -- With endpoint = its, the planner may walk all deliveries by time instead.
      SELECT array_agg(id), max(created_at) INTO ids, next FROM (
        SELECT id, created_at FROM tangguh.deliveries
        WHERE (endpoint, created_at) >= (its, since) AND endpoint <= its
        ORDER BY endpoint, created_at LIMIT ${STEP}) step;
      DELETE FROM tangguh.queue WHERE delivery = ANY (ids);
      DELETE FROM tangguh.deliveries WHERE id = ANY (ids);
      DELETE FROM tangguh.attempts WHERE delivery = ANY (ids);
    END`,
});
