import { createHash } from 'node:crypto';
import { type Json, textOf, writeJson } from '../platform/values/json.js';
import type { Payload } from './payload.js';

/**
 * An event id for a sender that gives none: the resource and its status, for people, and a hash of
 * all that makes the event what it is. A lookup's answer never shares the id of the notification
 * that prompted it, or it would be dropped as a duplicate.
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

/** For made-up requests: the same file is the same event each time it is sent. */
export function idOfBody(body: Buffer): string {
  return createHash('sha256').update(body).digest('hex').slice(0, 32);
}
