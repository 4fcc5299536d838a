import { sqlFunction } from '../../platform/database/sql-function.js';
import { lockLanes } from './lock-lanes.js';

const BATCH_SIZE = 1000;

/**
 * Deletes one batch of a deleted endpoint's deliveries, starting at the creation time `from`.
 * Returns the `from` of the next batch, or `null` at the end.
 */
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
      -- The two comparisons mean endpoint = endpoint_seq. Given that equality, the planner drops
      -- endpoint from the ORDER BY, and may then scan every endpoint's deliveries in the index on
      -- created_at. Written this way, only the index on (endpoint, created_at) gives the order.
      SELECT array_agg(id), max(created_at) INTO ids, next FROM (
        SELECT id, created_at FROM tangguh.deliveries
        WHERE (endpoint, created_at) >= (endpoint_seq, since) AND endpoint <= endpoint_seq
        ORDER BY endpoint, created_at LIMIT ${BATCH_SIZE}) step;
      -- With the ids in an array, each = ANY is a lookup by primary key and not a join.
      DELETE FROM tangguh.queue WHERE delivery = ANY (ids);
      DELETE FROM tangguh.deliveries WHERE id = ANY (ids);
      DELETE FROM tangguh.attempts WHERE delivery = ANY (ids);
    END`,
});
