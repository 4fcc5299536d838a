import { UNCOMPARED_FIELDS } from '../../kinds/changes.js';
import { keyText } from '../../kinds/resource.js';
import { orderState } from '../../resolve/order/order-state.js';
import type { Resolution } from '../../resolve/resolve.js';
import type { Transition } from '../loaded-resource.js';
import type { LockedResources } from '../locked-resources.js';
import { isOutdated } from '../outdated.js';
import { MAX_STEPWISE, type Step } from '../step.js';
import { type OpenOrder, orderKey, ownOrder, takeStep } from './open-order.js';
import { sumUpWhole } from './sum-up-whole.js';
import { type SummedUp, sumUp } from './sum-up.js';
import { updateLargeOrder } from './update-large-order.js';

/** Locks the orders that `steps` are about or affect, and gives them their states and movements. */
export async function projectOrders(
  resources: LockedResources,
  steps: readonly Step[],
): Promise<void> {
  const orders = await openOrders(resources, steps);
  const { effort } = resources;
  for (const step of steps) if (step.loaded.key.kind === 'order') await step.resolveOwn(effort);

  for (const order of orders) {
    const { loaded, members } = order;
    // An outdated order is upgraded by a step of its own, once all its members have been.
    if (resources.outdatedRows === 'upgrade' && isOutdated(loaded.stored)) {
      const isAskedFor = order.steps.some((step) => step.loaded === loaded);
      if (!isAskedFor || members.values().some(isOutdated)) continue;
    }

    const allRead = members.size <= MAX_STEPWISE;
    const joining = order.steps.filter((step) => step.loaded !== loaded).map((step) => step.loaded);
    const size = new Set([...members.keys(), ...joining.map(({ key }) => keyText(key))]).size;

    if (size <= MAX_STEPWISE && !resources.fromNothing) {
      let own: Resolution | undefined;
      for (const step of order.steps) {
        if (step.loaded === loaded) own = step.own;
        takeStep(order, step);
        own ??= loaded.ownAtFirst;
        await effort.spendOn(
          settle(resources, order, [step], own, sumUpRead(resources, order, own)),
        );
      }
      continue;
    }

    // A repair of the order itself must not build on its stored summary.
    const repaired = resources.fromNothing && order.steps.some((step) => step.loaded === loaded);
    let summed: SummedUp | undefined;
    if (allRead) {
      for (const step of order.steps) takeStep(order, step);
      summed = sumUpRead(resources, order, loaded.own);
    } else if (!repaired) {
      summed = await updateLargeOrder(resources.sql, order);
    }
    summed ??= await sumUpWhole(resources, order);
    await effort.spendOn(settle(resources, order, order.steps, loaded.own, summed));
  }
}

async function openOrders(
  resources: LockedResources,
  steps: readonly Step[],
): Promise<OpenOrder[]> {
  const stepsOf = new Map<string, Step[]>();
  for (const step of steps) {
    const { kind, id } = step.loaded.key;
    const ids = kind === 'order' ? [id] : step.transitions.flatMap(affectedOrders);
    // The order may have something to announce even if nothing has changed.
    const named = step.news.length > 0 ? step.loaded.resource?.order_id : null;
    for (const one of new Set(named ? [...ids, named] : ids))
      stepsOf.getOrInsert(one, []).push(step);
  }

  const rows = await resources.openOrders([...stepsOf.keys()].map(orderKey));
  const orders = new Map<string, OpenOrder>();
  for (const [id, itsSteps] of stepsOf) {
    orders.set(id, { loaded: resources.of(orderKey(id)), members: new Map(), steps: itsSteps });
  }
  for (const row of rows) orders.get(row.order_id ?? '')?.members.set(keyText(row), row);
  const makers = rows.filter(
    ({ id, has_movements }) => has_movements && (orders.get(id)?.members.size ?? 0) <= MAX_STEPWISE,
  );
  await resources.readMovements(makers.map((row) => resources.of(row)));
  return [...orders.values()];
}

/** The order that a payment or an invoice has left, and the one that it names, if it has changed at all. */
function affectedOrders({ before, after, changes }: Transition): string[] {
  if (!changes && UNCOMPARED_FIELDS.every((name) => before?.[name] === after?.[name])) return [];
  return [before?.order_id ?? [], after?.order_id ?? []].flat();
}

/** Works out an order whose members have all been read. */
function sumUpRead(
  resources: LockedResources,
  { loaded, members }: OpenOrder,
  own: Resolution,
): SummedUp {
  return sumUp(ownOrder(loaded, own), [...members.values()], resources.movementsOf(loaded));
}

/** Gives an order its state after some steps. The last of them is credited with the change. */
function settle(
  resources: LockedResources,
  { loaded }: OpenOrder,
  steps: readonly Step[],
  own: Resolution,
  { summary, changes }: SummedUp,
): Transition {
  resources.setOrderMovements(loaded, changes);
  const state =
    own.state || summary.size > 0 ? orderState(ownOrder(loaded, own), summary) : undefined;
  if (state) state.summary = summary.size > MAX_STEPWISE ? JSON.stringify(summary) : null;
  const transition = loaded.become(state);

  const last = steps.findLast(({ notify }) => notify) ?? (steps.at(-1) as Step);
  last.transitions.push(transition);
  const ownStep = steps.findLast((step) => step.loaded === loaded);
  if (ownStep) ownStep.transition = transition;
  // A payment that moves affects two orders, and its event shows the change of the one that it joins.
  const named = last.transition?.after?.order_id;
  if (last !== ownStep && (!last.orderTransition || named === loaded.key.id)) {
    last.orderTransition = transition;
  }
  return transition;
}
