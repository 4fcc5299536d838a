import type { Fact } from '../domain/kinds/fact.js';
import { asDispute } from '../domain/resolve/unsure-refund.js';

/**
 * Adds to a fact of format 1 what its own fields show it to lack, for an event that cannot be read again.
 * `type` is that of its source, unless the source is gone.
 */
export function withTodaysHints(fact: Fact, type?: string): Fact {
  const { part, fields } = fact;
  // Midtrans's partial chargeback was stated as a rise of the refunded total.
  if (fields.provider_status?.toLowerCase() === 'partial_chargeback') {
    return { ...fact, fields: { ...fields, chargeback: true } };
  }
  // Paddle's chargebacks were stated as refunds. Only a chargeback can be `reversed`, which was `canceled`.
  if (type === 'paddle' && part?.role === 'refund') {
    return fields.status === 'canceled' ? asDispute(fact) : { ...fact, mayBeDispute: true };
  }
  return fact;
}
