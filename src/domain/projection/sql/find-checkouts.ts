import { sqlFunction } from '../../../platform/database/sql-function.js';
import type { ResourceKey } from '../../kinds/resource.js';
import type { Checkout } from '../../resolve/subscription.js';

/** The payments and invoices whose checkouts started the subscriptions of `keys`. */
export const findCheckouts = sqlFunction<[keys: string], ResourceKey & Checkout>('find_checkouts', {
  args: 'keys jsonb',
  returns: `TABLE (kind text, source text, id text, mode text, checkout_subscription_id text, checkout_user_id text)`,
  body: `BEGIN
    RETURN QUERY
    SELECT r.kind, r.source, r.id, r.mode, r.checkout_subscription_id, r.checkout_user_id
    FROM jsonb_to_recordset(keys) AS k(source text, id text),
    -- OFFSET 0 leaves one column to choose an index by, and keeps this one lookup per key.
    LATERAL (SELECT * FROM tangguh.resources WHERE checkout_subscription_id = k.id OFFSET 0) r
    WHERE r.source = k.source;
  END`,
});
