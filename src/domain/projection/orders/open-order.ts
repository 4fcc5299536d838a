import { keyText, type Resource, type ResourceKey, resourceKey } from '../../kinds/resource.js';
import type { OwnOrder } from '../../resolve/order/own-order.js';
import type { Resolution } from '../../resolve/resolve.js';
import type { LoadedResource, Transition } from '../loaded-resource.js';
import type { Step } from '../step.js';

/** An order that a transaction has locked, with what the transaction does to it. */
export interface OpenOrder {
  loaded: LoadedResource;
  /** By key. Of a large order, these are only some. */
  members: Map<string, Resource>;
  /** Its own steps, and those at which a member changed. */
  steps: Step[];
}

export function orderKey(id: string): ResourceKey {
  return resourceKey('order', '', id);
}

export function ownOrder({ key }: LoadedResource, { state, said }: Resolution): OwnOrder {
  return { id: key.id, state, said };
}

/** The transitions of a step in which a payment or an invoice joined, stayed in or left an order. */
export function memberTransitions({ transitions }: Step, { key }: LoadedResource): Transition[] {
  return transitions.filter(({ before, after }) =>
    [before?.order_id, after?.order_id].includes(key.id),
  );
}

/** Brings the members of an order to where they are after a step. */
export function takeStep({ loaded, members }: OpenOrder, step: Step): void {
  for (const { loaded: member, after } of memberTransitions(step, loaded)) {
    if (after?.order_id === loaded.key.id) members.set(keyText(member.key), after);
    else members.delete(keyText(member.key));
  }
}
