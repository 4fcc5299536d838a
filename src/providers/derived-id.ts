import { createHash } from 'node:crypto';
import { type Json, textOf, writeJson } from '../platform/values/json.js';
import type { Payload } from './payload.js';

/**
 * Builds an event id for a sender that gives none. `names` (the resource and its status) make it
 * readable, and a hash of `names` and `state` makes it unique. A lookup's answer gets a prefix,
 * because it would be dropped as a duplicate if it had the id of the notification that caused it.
 */
export function derivedId(
  payload: Payload,
  names: (Json | undefined)[],
  state: (Json | undefined)[],
): string {
  const hash = createHash('sha256').update(writeJson([names, state], 'sorted'));
  const words = names.map((name) => textOf(name)?.slice(0, 64));
  const prefix = payload.origin === 'lookup' ? 'lookup' : undefined;
  return [prefix, ...words, hash.digest('hex').slice(0, 24)].filter(Boolean).join('_');
}

/** An id for `tangguh send`, so that sending the same file twice sends the same event. */
export function idOfBody(body: Buffer): string {
  return createHash('sha256').update(body).digest('hex').slice(0, 32);
}
