import type { ResourceKey } from '../../../domain/kinds/resource.js';
import { sqlFunction } from '../../../platform/database/sql-function.js';

/** The payments and invoices whose row, or any of whose events, names one of the orders. */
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
