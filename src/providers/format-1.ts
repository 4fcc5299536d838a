import type { Fact } from '../domain/kinds/fact.js';

/**
 * Adds to a fact of format 1 what its own fields show it to lack, for an event whose body is gone. Its
 * source may be gone too, so each provider is known by what it stated.
 */
export function withTodaysHints(fact: Fact): Fact {
  // Midtrans's partial chargeback was stated as a rise of the refunded total.
  const chargeback = fact.fields.provider_status?.toLowerCase() === 'partial_chargeback';
  return chargeback ? { ...fact, fields: { ...fact.fields, chargeback } } : fact;
}
