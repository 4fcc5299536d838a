import { columnList, sqlFunction } from '../../../platform/database/sql-function.js';
import type { Resource } from '../../kinds/resource.js';
import { type Member, MEMBER_FIELDS } from '../../resolve/money/share.js';
import { RESOURCE_COLUMNS } from '../resource-columns.js';

/** An order needs none of its members' metadata, which can be large. */
const COLUMNS = Object.keys(RESOURCE_COLUMNS).map((name) =>
  name === 'metadata' ? `'{}'::text` : `r.${name}`,
);

/** Reads the payments and invoices of some orders: at most `at_most` of each order. */
export const readMembers = sqlFunction<[orderIds: string[], atMost: number], Resource>(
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

const MEMBER_COLUMNS = Object.fromEntries(
  (['kind', 'source', 'id', ...MEMBER_FIELDS] as const).map((name) => [
    name,
    RESOURCE_COLUMNS[name],
  ]),
);

/** Reads all payments and invoices of one order, with only what its summary needs. */
export const readAllMembers = sqlFunction<[orderId: string], Member>('read_all_members', {
  args: 'of_order text',
  returns: `TABLE (${columnList(MEMBER_COLUMNS)})`,
  body: `BEGIN
    RETURN QUERY
    SELECT ${Object.keys(MEMBER_COLUMNS).join(', ')} FROM tangguh.resources WHERE order_id = of_order;
  END`,
});
