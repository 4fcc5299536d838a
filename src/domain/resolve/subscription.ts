import { type ResourceKey, resourceKey, type State } from '../kinds/resource.js';

/** What a payment or an invoice knows of the checkout that it came from. */
export type Checkout = Pick<State, 'mode' | 'checkout_subscription_id' | 'checkout_user_id'>;

/** The key of the subscription that the checkout of a payment or an invoice started, if any. */
export function startedBy(
  { source }: ResourceKey,
  checkout: Partial<Checkout> | undefined,
): ResourceKey[] {
  const id = checkout?.checkout_subscription_id;
  return id ? [resourceKey('subscription', source, id)] : [];
}

/** Completes what a subscription's own events make of it, with the checkouts that name it. */
export function subscriptionState(own: State, checkouts: Iterable<Checkout>): State {
  const mode = own.mode ?? 'live';
  const users = [...checkouts].flatMap((checkout) =>
    checkout.mode === mode ? (checkout.checkout_user_id ?? []) : [],
  );
  return {
    ...own,
    mode,
    // Checkouts should not disagree. If they do, the choice must not depend on which came first.
    user_id: own.user_id ?? users.sort()[0] ?? null,
    cancel_at: own.cancel_at ?? (own.cancel_at_period_end ? own.current_period_end : null),
  };
}
