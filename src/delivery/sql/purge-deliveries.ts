import { sqlFunction } from '../../platform/database/sql-function.js';
import { lockLanes } from './lock-lanes.js';

const BATCH_SIZE = 1000;

/** Removes some of a deleted endpoint's deliveries, from a time on. Gives where to go on, if anywhere. */
export const purgeDeliveries = sqlFunction<
  [endpoint: number, from: string],
  { next: string | null }
>('purge_deliveries', {
  args: 'endpoint_seq int, since timestamptz, OUT next timestamptz',
  returns: 'timestamptz',
  body: `DECLARE
      ids bigint[];
    BEGIN
      ${lockLanes('ARRAY[endpoint_seq]')};
      -- With endpoint = its, the planner may walk all deliveries by time instead.
      SELECT array_agg(id), max(created_at) INTO ids, next FROM (
        SELECT id, created_at FROM tangguh.deliveries
        WHERE (endpoint, created_at) >= (endpoint_seq, since) AND endpoint <= endpoint_seq
        ORDER BY endpoint, created_at LIMIT ${BATCH_SIZE}) step;
      DELETE FROM tangguh.queue WHERE delivery = ANY (ids);
      DELETE FROM tangguh.deliveries WHERE id = ANY (ids);
      DELETE FROM tangguh.attempts WHERE delivery = ANY (ids);
    END`,
});
