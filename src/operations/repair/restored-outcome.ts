import type { Outcome, StoredEvent } from '../../ingestion/event-rows.js';
import { Sources } from '../../ingestion/sources/sources.js';
import { Refusal } from '../../platform/values/refusal.js';
import { excerpt } from '../../platform/values/text.js';
import type { Reading } from '../../providers/reading.js';
import { reread } from './reread.js';

/** Reads the bytes of an event whose outcome was deleted. The rest of a rebuild mends its resource. */
export function restoredOutcome(
  event: StoredEvent,
  sources: Sources,
): Outcome & Omit<Reading, keyof Outcome> {
  const reading = reread(event, sources);
  if (!reading) {
    throw new Refusal(
      'conflict',
      `the facts of event ${excerpt(event.event_id)} of ${event.source} were deleted, and its ${event.body ? 'source is not configured' : 'body is gone'}. Restore tangguh.outcomes from a backup: a rebuild without it would lose state`,
    );
  }
  const { status } = reading;
  const outcome = { seq: event.seq, ...reading };
  // The answer to its lookup is in the log too, so it need not be looked up again.
  if (status === 'pending') return { ...outcome, status: 'ignored', reason: 'looked_up' };
  return status
    ? { ...outcome, status }
    : { ...outcome, status: 'applied', details: 'read by a rebuild' };
}
