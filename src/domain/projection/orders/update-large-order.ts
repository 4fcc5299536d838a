import type { Sql } from '../../../platform/database/sql.js';
import { type Decimal, isPositive } from '../../../platform/values/decimal.js';
import { compareInstants, type Instant } from '../../../platform/values/instant.js';
import type { StoredMovement } from '../../kinds/movement.js';
import type { Resource } from '../../kinds/resource.js';
import { sameCurrency } from '../../resolve/money/links.js';
import { firstCover } from '../../resolve/order/cover.js';
import type { Summary } from '../../resolve/order/summary.js';
import { type SummaryUpdate, updateSummary } from '../../resolve/order/update-summary.js';
import type { Resolution } from '../../resolve/resolve.js';
import { compareMovements } from '../movement-changes.js';
import { readFirstMovements } from '../sql/read-movements.js';
import { memberTransitions, type OpenOrder, ownOrder } from './open-order.js';
import type { SummedUp } from './sum-up.js';

const FIRST_PAGE_OF_MOVEMENTS = 32;
const MAX_MOVEMENTS = 2048;

/**
 * Applies the difference that a batch makes to the stored summary of an order, without reading its other
 * members. Gives nothing if that cannot be done.
 */
export async function updateLargeOrder(
  sql: Sql,
  { loaded, steps }: OpenOrder,
): Promise<SummedUp | undefined> {
  const { key, stored, own } = loaded;
  if (!stored?.summary || moneyOf(loaded.ownAtFirst) !== moneyOf(own)) return undefined;

  const transitions = steps.flatMap((step) => memberTransitions(step, loaded));
  const changed = [...new Set(transitions.map((transition) => transition.loaded))];
  const ofOrder = (member: Resource | undefined): Resource[] =>
    member?.order_id === key.id ? [member] : [];
  const update = updateSummary(
    ownOrder(loaded, own),
    JSON.parse(stored.summary) as Summary,
    changed.flatMap((member) => ofOrder(member.stored)),
    changed.flatMap((member) => ofOrder(member.resource)),
  );
  if (!update) return undefined;

  const itsOwn = ({ maker }: StoredMovement): boolean => maker !== null;
  const changes = compareMovements(update.before.filter(itsOwn), update.after.filter(itsOwn));
  const amount = own.state?.amount;
  if (!update.coverUnknown || !amount) return { summary: update.summary, changes };
  const coveredAt = await findCover(sql, key.id, amount, update);
  return coveredAt === undefined
    ? undefined
    : { summary: { ...update.summary, coveredAt }, changes };
}

/** All that a summary takes from the order's own events. */
function moneyOf({ state, said }: Resolution): string {
  return JSON.stringify([state?.amount, state?.currency, state?.mode, said]);
}

/**
 * Reads ever more of the order's earliest movements, until they cover its amount or none is left.
 * Gives nothing if a credit among them was undone, as the rows do not tell a restored credit from a new one.
 */
async function findCover(
  sql: Sql,
  orderId: string,
  amount: Decimal,
  { summary, before, after }: SummaryUpdate,
): Promise<Instant | null | undefined> {
  const replaced = new Set(before.map(({ id }) => id));
  const counts = ({ id, mode, currency }: StoredMovement): boolean =>
    !replaced.has(id) && mode === summary.mode && sameCurrency(currency, summary.currency);

  for (let limit = FIRST_PAGE_OF_MOVEMENTS; limit <= MAX_MOVEMENTS; limit *= 4) {
    const rows = await sql.call(readFirstMovements, orderId, limit);
    const until = rows.length < limit ? undefined : rows.at(-1)?.occurred_at;
    const added = after.filter(
      ({ occurred_at }) => !until || compareInstants(occurred_at, until) <= 0,
    );
    const steps = [...rows.filter(counts), ...added].map((m) => ({
      type: m.type,
      at: m.occurred_at,
      amount: m.amount,
    }));
    if (steps.some(({ type, amount }) => type === 'credit' && !isPositive(amount)))
      return undefined;
    const coveredAt = firstCover(steps, amount);
    if (coveredAt !== null || !until) return coveredAt;
  }
  return undefined;
}
