import type { EventFacts } from '../kinds/fact.js';
import type { StoredMovement } from '../kinds/movement.js';
import { keyText, type ResourceKey, resourceKey, type State } from '../kinds/resource.js';
import { linkedStates } from './money/linked-states.js';
import { type Unlinked, unlinked } from './money/links.js';
import { movementsOf } from './money/share.js';
import { orderState } from './order/order-state.js';
import type { OwnOrder } from './order/own-order.js';
import { summarize } from './order/summary.js';
import { resolve } from './resolve.js';

export interface History {
  key: ResourceKey;
  events: readonly EventFacts[];
}

export interface Resolved {
  /** By `keyText`. */
  states: Map<string, ResourceKey & State>;
  movements: StoredMovement[];
}

/** The states and movements that follow from some resources' events, if there were no other events. */
export function resolveAll(histories: Iterable<History>): Resolved {
  const states = new Map<string, ResourceKey & State>();
  const orders = new Map<string, OwnOrder>();
  const toLink: Unlinked[] = [];
  for (const { key, events } of histories) {
    const { state, money, said } = resolve(key.kind, events);
    if (!state) continue;
    if (key.kind === 'order') orders.set(key.id, { id: key.id, state, said });
    else if (money) toLink.push(...unlinked(key, { state, money }));
    else states.set(keyText(key), { ...key, ...state, mode: state.mode ?? 'live' });
  }

  const members = [...Map.groupBy(toLink, ({ key }) => key.source).values()]
    .flatMap((ofSource) => [...linkedStates(ofSource)])
    .map(([{ key }, state]) => ({ ...key, ...state }));
  const movements = members.flatMap(movementsOf);
  const membersOf = Map.groupBy(members, ({ order_id }) => order_id);
  for (const member of members) {
    states.set(keyText(member), member);
    if (member.order_id !== null) orders.getOrInsert(member.order_id, { id: member.order_id });
  }

  for (const order of orders.values()) {
    const key = resourceKey('order', '', order.id);
    const summarized = summarize(order, membersOf.get(order.id) ?? []);
    states.set(keyText(key), { ...key, ...orderState(order, summarized.summary) });
    for (const movement of summarized.movements) movements.push(movement);
  }
  return { states, movements };
}
