import type { Sql } from '../../platform/database/sql.js';
import { keyText, type ResourceKey, type State } from '../kinds/resource.js';
import { type Checkout, startedBy, subscriptionState } from '../resolve/subscription.js';
import type { LoadedResource, Transition } from './loaded-resource.js';
import type { LockedResources } from './locked-resources.js';
import { findCheckouts } from './sql/find-checkouts.js';
import type { Step } from './step.js';

/**
 * Gives subscriptions their new states: at their own steps, and at those that change a checkout of theirs.
 * Call it once payments and invoices have theirs. A checkout changes only under its subscription's lock, so
 * the stored ones can be read with no lock of their own.
 */
export async function projectSubscriptions(
  resources: LockedResources,
  steps: readonly Step[],
): Promise<void> {
  const affected = steps.flatMap(({ transitions }) => transitions.flatMap(affectedBy));
  await resources.open(affected.filter((key) => !resources.has(key)));
  const withoutUser = steps.flatMap(({ loaded: { key }, own }) =>
    key.kind === 'subscription' && own.state?.user_id === null ? key : [],
  );
  const checkouts = new Checkouts(
    await readCheckouts(resources.sql, [...affected, ...withoutUser]),
  );

  const owns = new Map<LoadedResource, State | undefined>();
  const become = (loaded: LoadedResource): Transition => {
    const own = owns.getOrInsertComputed(loaded, () => loaded.ownAtFirst.state);
    return loaded.become(own && subscriptionState(own, checkouts.of(loaded.key).values()));
  };
  for (const step of steps) {
    if (step.loaded.key.kind === 'subscription') {
      owns.set(step.loaded, step.own.state);
      step.transition = become(step.loaded);
      step.transitions.push(step.transition);
    } else if (affected.length > 0) {
      for (const transition of step.transitions) checkouts.take(transition);
      const changed = new Set(step.transitions.flatMap(affectedBy).map((key) => resources.of(key)));
      step.transitions.push(...changed.values().map(become));
    }
  }
}

/** The stored payments and invoices whose checkouts started some subscriptions. */
export async function readCheckouts(
  sql: Sql,
  subscriptions: readonly ResourceKey[],
): Promise<(ResourceKey & Checkout)[]> {
  return subscriptions.length === 0 ? [] : sql.call(findCheckouts, JSON.stringify(subscriptions));
}

/** The subscriptions whose user a transition of a payment or an invoice may change. */
function affectedBy({ loaded: { key }, before, after }: Transition): ResourceKey[] {
  const same =
    before?.checkout_subscription_id === after?.checkout_subscription_id &&
    before?.checkout_user_id === after?.checkout_user_id &&
    before?.mode === after?.mode;
  return same ? [] : [...startedBy(key, before), ...startedBy(key, after)];
}

/** The checkouts of each subscription, as far as a batch has got. */
class Checkouts {
  private readonly bySubscription = new Map<string, Map<string, Checkout>>();

  constructor(stored: readonly (ResourceKey & Checkout)[]) {
    for (const row of stored) this.add(row, row);
  }

  /** By the key of their payment or invoice. */
  of(subscription: ResourceKey): Map<string, Checkout> {
    return this.bySubscription.getOrInsertComputed(keyText(subscription), () => new Map());
  }

  take({ loaded: { key }, before, after }: Transition): void {
    for (const subscription of startedBy(key, before)) this.of(subscription).delete(keyText(key));
    if (after) this.add(key, after);
  }

  private add(key: ResourceKey, checkout: Checkout): void {
    for (const subscription of startedBy(key, checkout))
      this.of(subscription).set(keyText(key), checkout);
  }
}
