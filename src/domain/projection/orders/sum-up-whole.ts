import { keyText } from '../../kinds/resource.js';
import type { Member } from '../../resolve/money/share.js';
import type { LockedResources } from '../locked-resources.js';
import { readAllMembers, readMembers } from '../sql/read-members.js';
import { readMovements } from '../sql/read-movements.js';
import { MAX_ROWS_PER_STATEMENT } from '../../../platform/database/row-lists.js';
import { memberTransitions, type OpenOrder, ownOrder, takeStep } from './open-order.js';
import { type SummedUp, sumUp } from './sum-up.js';
import { SumUpThread } from './thread/sum-up-thread.js';

/** An order with more members is heavy work, and is summed up on a thread. */
const MAX_LIGHT_MEMBERS = 1000;

/** Reads all members of a large order, and works it out as it is after its steps. */
export async function sumUpWhole(resources: LockedResources, order: OpenOrder): Promise<SummedUp> {
  const { loaded, steps } = order;
  const rows = await resources.sql.call(readMembers, [loaded.key.id], MAX_LIGHT_MEMBERS + 1);
  if (rows.length > MAX_LIGHT_MEMBERS) return sumUpOnThread(resources, order);

  const members = new Map(rows.map((row) => [keyText(row), row]));
  for (const step of steps) takeStep({ ...order, members }, step);
  await resources.readMovements([loaded]);
  return sumUp(ownOrder(loaded, loaded.own), [...members.values()], resources.movementsOf(loaded));
}

async function sumUpOnThread(
  { sql, effort }: LockedResources,
  { loaded, steps }: OpenOrder,
): Promise<SummedUp> {
  const { key } = loaded;
  effort.needHeavy('all members of a large order must be read', [key]);
  const changed = new Map<string, Member | undefined>();
  for (const { loaded: member, after } of steps.flatMap((step) => memberTransitions(step, loaded)))
    changed.set(keyText(member.key), after?.order_id === key.id ? after : undefined);

  await using thread = new SumUpThread();
  for await (const rows of sql.pages(MAX_ROWS_PER_STATEMENT, readAllMembers, key.id))
    thread.give({ members: rows.filter((row) => !changed.has(keyText(row))) });
  thread.give({ members: [...changed.values()].filter((member) => member !== undefined) });
  for await (const stored of sql.pages(
    MAX_ROWS_PER_STATEMENT,
    readMovements,
    JSON.stringify([key]),
  ))
    thread.give({ stored });
  return await effort.waitFor(thread.finish(ownOrder(loaded, loaded.own)));
}
