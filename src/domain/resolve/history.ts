import { isPositive } from '../../platform/values/decimal.js';
import { compareInstants } from '../../platform/values/instant.js';
import type { Fact } from '../kinds/fact.js';
import type { Kind } from '../kinds/kinds.js';
import { isCaptured, isReturn } from '../kinds/payment.js';
import { compareIdentities, compareMoments, compareValues, type RankedFact } from './sort-key.js';

// A state needs only the highest facts, but a movement is dated by the earliest fact that tells of it.
// So those stay in the basis too. The limits keep that small for a resource with very many events, and
// choose the same facts in any order of arrival.

const MAX_FACTS = 200;
/** Of facts that say the same. More than one is needed, since money can go and come back. */
const MAX_REPEATS = 8;

function tellsOfMoney(kind: Kind, { part, fields }: Fact): boolean {
  if (isReturn(part?.role) || fields.amount_refunded !== undefined) return true;
  switch (kind) {
    case 'payment':
      return (
        isCaptured(fields.status) || fields.status === 'failed' || fields.status === 'canceled'
      );
    case 'invoice':
      return fields.status === 'paid' || isPositive(fields.amount_paid);
    case 'order':
      return (fields.amount ?? fields.amount_paid ?? fields.payment_status) !== undefined;
    default:
      return false;
  }
}

function oldestFirst(a: RankedFact, b: RankedFact): number {
  return (
    compareMoments(a, b) ||
    compareValues(a, b) ||
    (a.place.time ? 0 : compareInstants(a.event.received_at, b.event.received_at)) ||
    compareIdentities(a, b)
  );
}

/**
 * The facts of one part that date its money, oldest first. `current` has the facts that give the part
 * its fields, highest first; those are never left out.
 */
export function moneyHistory(
  kind: Kind,
  facts: readonly RankedFact[],
  current: readonly RankedFact[],
): RankedFact[] {
  const telling = facts.filter(({ fact }) => tellsOfMoney(kind, fact));
  if (telling.length < 2) return telling;

  const repeats = new Map<string, number>();
  let early = 0;
  const history = telling.sort(oldestFirst).filter((entry) => {
    const { status, payment_status, amount, amount_paid, amount_refunded } = entry.fact.fields;
    const says = `${status} ${payment_status} ${amount} ${amount_paid} ${amount_refunded}`;
    const count = (repeats.get(says) ?? 0) + 1;
    repeats.set(says, count);
    return (count <= MAX_REPEATS && ++early <= MAX_FACTS) || current.includes(entry);
  });

  // Evidence can put a fact above others of its moment, and the history must end as the state does.
  const [top] = current;
  if (top && history.includes(top) && history.at(-1) !== top) history.push(top);
  return history;
}
