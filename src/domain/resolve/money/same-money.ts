import { isPositive } from '../../../platform/values/decimal.js';
import type { Fact } from '../../kinds/fact.js';
import { isCaptured, isReturn } from '../../kinds/payment.js';

/** What an event says of money. */
interface Told {
  received: boolean;
  /** The refunds and lost disputes, each by its id, or by `''` if it has none. */
  returned: string[];
}

const GONE_BACK = ['refunded', 'partially_refunded', 'reversed'];

function toldBy(facts: readonly Fact[]): Told {
  const told: Told = { received: false, returned: [] };
  for (const { part, fields } of facts) {
    const status = fields.payment_status ?? fields.status;
    if (part && isReturn(part.role)) {
      // The refunds of an order have no status.
      if (['succeeded', 'lost'].includes(status ?? 'succeeded')) told.returned.push(part.id);
      continue;
    }
    if (isPositive(fields.amount_refunded) || GONE_BACK.includes(status ?? ''))
      told.returned.push('');
    told.received ||= status === 'paid' || isCaptured(status) || isPositive(fields.amount_paid);
  }
  // Money that has gone back had been received.
  told.received ||= told.returned.length > 0;
  return told;
}

/**
 * Whether `others` state the money that `facts` do: what went back if they tell of that, else what was
 * received. Both must be about one resource, or about two that report each other's money.
 */
export function stateSameMoney(facts: readonly Fact[], others: readonly Fact[]): boolean {
  const [first, second] = [toldBy(facts), toldBy(others)];
  if (first.returned.length === 0) return first.received && second.received;
  return first.returned.some((a) => second.returned.some((b) => a === b || !a || !b));
}
