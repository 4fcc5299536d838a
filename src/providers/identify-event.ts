import { createHash } from 'node:crypto';
import { Refusal } from '../platform/values/refusal.js';
import { excerpt, isTooLongForId, MAX_ID_LENGTH, storable } from '../platform/values/text.js';
import type { Payload } from './payload.js';
import type { Source } from './source.js';

export interface EventIdentity {
  event_id: string;
  type: string | null;
  idempotency_key: string | null;
  delivery_attempt: number | null;
}

const MAX_INTEGER = 2 ** 31 - 1;

export function limitedId(text: string, name: string): string {
  if (!isTooLongForId(text)) return storable(text);
  throw new Refusal('too_large', `${name} is longer than ${MAX_ID_LENGTH} characters`);
}

/**
 * The schema check. Returns the event's id, type and keys, ready to store, or throws a `Refusal`.
 */
export function identifyEvent(source: Source, payload: Payload): EventIdentity {
  const { id, type, idempotencyKey, deliveryAttempt } = source.provider.identify(payload, source);
  return {
    event_id: id
      ? limitedId(id, 'the event id')
      : `sha256_${createHash('sha256').update(payload.body).digest('hex')}`,
    type: type ? excerpt(type) : null,
    idempotency_key: idempotencyKey ? limitedId(idempotencyKey, 'idempotency_key') : null,
    delivery_attempt:
      deliveryAttempt !== undefined && deliveryAttempt >= 0
        ? Math.min(Math.trunc(deliveryAttempt), MAX_INTEGER)
        : null,
  };
}
