import type { ResourceKey } from '../../../domain/kinds/resource.js';
import { sqlFunction } from '../../../platform/database/sql-function.js';

/**
 * Finds the payments and invoices that name one of the orders, in their row or in any of their events.
 * `= ANY (ids)` probes each table's index on `order_id`. In a join with the ids, the planner could make
 * the table the outer side and read all of it.
 */
export const membersOfOrders = sqlFunction<[ids: string[]], ResourceKey>('members_of_orders', {
  args: 'ids text[]',
  returns: 'TABLE (kind text, source text, id text)',
  body: `BEGIN
    RETURN QUERY
    SELECT kind, source, id FROM tangguh.resources WHERE order_id = ANY (ids) AND kind <> 'order'
    UNION
    SELECT kind, source, resource_id FROM tangguh.outcomes WHERE order_id = ANY (ids) AND kind <> 'order';
  END`,
});
