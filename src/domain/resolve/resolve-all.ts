import type { EventFacts } from '../kinds/fact.js';
import type { StoredMovement } from '../kinds/movement.js';
import { keyText, type ResourceKey, resourceKey, type State } from '../kinds/resource.js';
import { linkedStates } from './money/linked-states.js';
import { type Unlinked, unlinked } from './money/links.js';
import { movementsOf } from './money/share.js';
import { orderState } from './order/order-state.js';
import type { OwnOrder } from './order/own-order.js';
import { summarize } from './order/summary.js';
import { type Resolution, resolve } from './resolve.js';
import { startedBy, subscriptionState } from './subscription.js';

export interface History {
  key: ResourceKey;
  events: readonly EventFacts[];
}

/** A resource as its own events make it. */
export interface OwnResolution extends Pick<Resolution, 'state' | 'money' | 'said'> {
  key: ResourceKey;
}

export interface Resolved {
  /** By `keyText`. */
  states: Map<string, ResourceKey & State>;
  movements: StoredMovement[];
}

/** The states and movements that follow from some resources' events, if there were no other events. */
export function resolveAll(histories: Iterable<History>): Resolved {
  const steps = combine(
    Iterator.from(histories).map(({ key, events }) => ({ key, ...resolve(key.kind, events) })),
  );
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}

/**
 * Links resources that have each been resolved by themselves, and adds up their orders. It yields between
 * its stages, so that a caller with many resources can let other work run.
 */
export function* combine(resources: Iterable<OwnResolution>): Generator<void, Resolved> {
  const states = new Map<string, ResourceKey & State>();
  const orders = new Map<string, OwnOrder>();
  const subscriptions: (ResourceKey & State)[] = [];
  const toLink: Unlinked[] = [];
  for (const { key, state, money, said } of resources) {
    if (!state) continue;
    if (key.kind === 'order') orders.set(key.id, { id: key.id, state, said });
    else if (money) toLink.push(...unlinked(key, { state, money }));
    else subscriptions.push({ ...key, ...state });
  }

  const members = [...Map.groupBy(toLink, ({ key }) => key.source).values()]
    .flatMap((ofSource) => [...linkedStates(ofSource)])
    .map(([{ key }, state]) => ({ ...key, ...state }));
  yield;
  const movements = members.flatMap(movementsOf);
  const membersOf = Map.groupBy(members, ({ order_id }) => order_id);
  for (const member of members) {
    states.set(keyText(member), member);
    if (member.order_id !== null) orders.getOrInsert(member.order_id, { id: member.order_id });
  }

  const checkouts = Map.groupBy(members, (member) => startedBy(member, member).map(keyText)[0]);
  for (const own of subscriptions) {
    const key = keyText(own);
    states.set(key, { ...own, ...subscriptionState(own, checkouts.get(key) ?? []) });
  }

  for (const order of orders.values()) {
    yield;
    const key = resourceKey('order', '', order.id);
    const summarized = summarize(order, membersOf.get(order.id) ?? []);
    states.set(keyText(key), { ...key, ...orderState(order, summarized.summary) });
    for (const movement of summarized.movements) movements.push(movement);
  }
  return { states, movements };
}
