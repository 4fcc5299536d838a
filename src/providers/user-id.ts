import { type Json, type JsonObject, textOf } from '../platform/values/json.js';
import { isTooLongForId } from '../platform/values/text.js';
import type { SourceOptions, State, StatedFields } from './provider.js';

export const DEFAULT_USER_ID_KEY = 'user_id';

/** Metadata may hold anything, so what is no id is passed over, and never quarantines its event. */
function userIdIn(metadata: JsonObject, { userIdKey }: SourceOptions): string | null | undefined {
  if (!Object.hasOwn(metadata, userIdKey)) return undefined;
  const id = textOf(metadata[userIdKey]);
  return id && !isTooLongForId(id) ? id : null;
}

/**
 * A subscription's fields with the `user_id` of its metadata, unless its provider states one. Metadata that
 * is not `merged` is whole, so a key that it lacks has been removed.
 */
export function withUserId(
  { fields, metadata }: State,
  merged: boolean | undefined,
  options: SourceOptions,
): StatedFields {
  if (!metadata || fields.user_id !== undefined) return fields;
  const user_id = userIdIn(metadata, options);
  return { ...fields, user_id: merged ? user_id : (user_id ?? null) };
}

/** What a checkout with this metadata states of the subscription that it started, if it started one. */
export function checkoutFields(
  subscriptionId: Json | undefined,
  metadata: JsonObject | undefined,
  options: SourceOptions,
): StatedFields {
  if (!textOf(subscriptionId) || !metadata) return {};
  return {
    checkout_subscription_id: subscriptionId,
    checkout_user_id: userIdIn(metadata, options) ?? null,
  };
}
