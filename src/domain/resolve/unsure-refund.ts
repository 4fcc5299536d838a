import type { EventFacts, Fact } from '../kinds/fact.js';

const DISPUTE_STATUSES: Record<string, string> = {
  pending: 'open',
  succeeded: 'lost',
  failed: 'won',
  canceled: 'overturned',
};

/** The fact of a refund, as it would have been stated of a dispute. */
export function asDispute(fact: Fact): Fact {
  const { part, fields } = fact;
  const status = fields.status && DISPUTE_STATUSES[fields.status];
  return { ...fact, part: part && { role: 'dispute', id: part.id }, fields: { ...fields, status } };
}

/** A refund that may be a dispute is one if any event says so. Else its money would go back twice. */
export function settleUnsureRefund(fact: Fact, events: readonly EventFacts[]): Fact {
  const isItsDispute = ({ part }: Fact): boolean =>
    part?.role === 'dispute' && part.id === fact.part?.id;
  return events.some(({ facts }) => facts.some(isItsDispute)) ? asDispute(fact) : fact;
}
