import type { StoredEvent } from '../../ingestion/event-rows.js';
import type { Reading } from '../../providers/reading.js';
import { projectedResourceOf, storedReading } from './stored-event.js';

/** The fields of a reading that decide how an event is projected. */
const PROJECTED_FIELDS = [
  'kind',
  'resource_id',
  'order_id',
  'lookup_type',
  'lookup_id',
  'facts',
] as const;

/**
 * Decides what a replay does with an event. An event that now gives other facts about the same
 * resource is amended in place. To requeue it would first remove its old facts, and consumers would
 * be told of a state that never existed.
 */
export function planReplay(
  event: StoredEvent,
  reading: Reading | undefined,
): { keep: true } | { amend: Reading } | { requeue: Reading } {
  if (event.reason === 'voided') return { keep: true };
  if (!reading)
    return event.status === 'failed' ? { requeue: storedReading(event) } : { keep: true };
  const lookupGaveUp = event.status === 'quarantined' && reading.status === 'pending';
  if (event.status === 'failed' || lookupGaveUp) return { requeue: reading };

  const setAside = reading.status === 'ignored' || reading.status === 'quarantined';
  const same =
    PROJECTED_FIELDS.every((name) => event[name] === reading[name]) &&
    (!setAside || (event.reason === reading.reason && event.details === reading.details));
  if (same) return { keep: true };

  const key = projectedResourceOf(event);
  const stays = !reading.status && key?.kind === reading.kind && key.id === reading.resource_id;
  return stays ? { amend: reading } : { requeue: reading };
}
