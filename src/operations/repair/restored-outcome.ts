import type { Outcome, StoredEvent } from '../../ingestion/event-rows.js';
import { Sources } from '../../ingestion/sources/sources.js';
import { VOIDED } from '../../ingestion/voids.js';
import { Refusal } from '../../platform/values/refusal.js';
import { excerpt } from '../../platform/values/text.js';
import type { Reading } from '../../providers/reading.js';
import { readStoredEvent } from './stored-event.js';

/**
 * Recreates an event's deleted outcome from its body. A later step of the rebuild repairs its
 * resource.
 */
export function restoredOutcome(
  event: StoredEvent,
  sources: Sources,
  isVoided: boolean,
): Outcome & Omit<Reading, keyof Outcome> {
  const reading = readStoredEvent(event, sources);
  if (!reading) {
    throw new Refusal(
      'conflict',
      `the facts of event ${excerpt(event.event_id)} of ${event.source} were deleted, and its ${event.body ? 'source is not configured' : 'body is gone'}. Restore tangguh.outcomes from a backup: a rebuild without it would lose state`,
    );
  }
  if (isVoided) return { seq: event.seq, ...reading, ...VOIDED };
  const { status } = reading;
  const outcome = { seq: event.seq, ...reading };
  // The response to its lookup is in the log too, so the lookup need not be repeated.
  if (status === 'pending') return { ...outcome, status: 'ignored', reason: 'looked_up' };
  return status
    ? { ...outcome, status }
    : { ...outcome, status: 'applied', details: 'read by a rebuild' };
}
