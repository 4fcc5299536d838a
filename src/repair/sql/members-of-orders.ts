import { routine } from '../../database/routine.js';
import type { ResourceKey } from '../../domain/resource.js';

/** The payments and invoices whose row, or any of whose events, names one of the orders. */
export const membersOfOrders = routine<[ids: string[]], ResourceKey>('members_of_orders', {
  args: 'ids text[]',
  returns: 'TABLE (kind text, source text, id text)',
  body: `BEGIN
    RETURN QUERY
    SELECT kind, source, id FROM tangguh.resources WHERE order_id = ANY (ids) AND kind <> 'order'
    UNION
    SELECT kind, source, resource_id FROM tangguh.outcomes WHERE order_id = ANY (ids) AND kind <> 'order';
  END`,
});
