import { columnList, sqlFunction } from '../../../platform/database/sql-function.js';
import type { Resource } from '../../kinds/resource.js';
import { RESOURCE_COLUMNS } from '../resource-columns.js';

/** An order needs none of its members' metadata, which can be large. */
const COLUMNS = Object.keys(RESOURCE_COLUMNS).map((name) =>
  name === 'metadata' ? `'{}'::text` : `r.${name}`,
);

/** Reads the payments and invoices of some orders: `at_most` of each order, or all if that is null. */
export const readMembers = sqlFunction<[orderIds: string[], atMost: number | null], Resource>(
  'read_members',
  {
    args: 'order_ids text[], at_most int',
    returns: `TABLE (${columnList(RESOURCE_COLUMNS)})`,
    body: `BEGIN
    RETURN QUERY
    SELECT ${COLUMNS.join(', ')} FROM unnest(order_ids) AS k(id),
    -- The LIMIT also keeps this one index lookup per order, so that resources is never the outer side.
    LATERAL (SELECT * FROM tangguh.resources WHERE order_id = k.id LIMIT at_most) r;
  END`,
  },
);
