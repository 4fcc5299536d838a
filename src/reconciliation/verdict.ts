import type { EventReason, EventStatus } from '../ingestion/event-status.js';
import { type Instant, instantAt } from '../platform/values/instant.js';
import { type Lookup, SWEEP } from './lookup.js';

/** How one try at a lookup went. Times are in Unix milliseconds. */
export type Result =
  | { outcome: 'found'; againAt?: number }
  | { outcome: 'not_found'; details: string }
  | { outcome: 'failed'; details: string; retryAfter?: number }
  | { outcome: 'postponed'; until: number };

/** What becomes of a lookup, and of the events that wait for it. */
export interface Verdict {
  /** `null` ends the lookup. */
  due_at: Instant | null;
  tries: number;
  missing_since: Instant | null;
  last_error: string | null;
  events?: { status: EventStatus; reason: EventReason; details?: string };
}

const LONGEST_WAIT = 600_000;
const WAITS = [1000, 5000, 15_000, 60_000, 180_000];
/** About a day. A lookup that an event waits for is never given up, since it may be a payment. */
const MAX_TRIES = 150;
/** A provider's API can lag behind its notifications. */
const PATIENCE = 30 * 60_000;

export function verdictOn(lookup: Lookup, result: Result, began: number, now: number): Verdict {
  const { awaited, tries, missing_since, last_error, last_due_at } = lookup;
  const ended = (events?: Verdict['events'], againAt?: number): Verdict => {
    const askedForLater = Date.parse(last_due_at) > began ? last_due_at : null;
    const due_at = againAt === undefined ? askedForLater : instantAt(againAt);
    return { due_at, tries: 0, missing_since: null, last_error: null, events };
  };
  const retried = (details: string, retryAfter = 0): Verdict => ({
    due_at: instantAt(now + Math.max(WAITS[tries] ?? LONGEST_WAIT, retryAfter)),
    tries: tries + 1,
    missing_since,
    last_error: details,
    events: {
      status: 'pending',
      reason: 'awaiting_lookup',
      details: `lookup ${tries + 1} failed and will be tried again: ${details}`,
    },
  });

  switch (result.outcome) {
    case 'postponed':
      return { due_at: instantAt(result.until), tries, missing_since, last_error };
    case 'found':
      return ended({ status: 'ignored', reason: 'looked_up' }, result.againAt);
    case 'failed': {
      const hopeless = tries + 1 >= MAX_TRIES && !awaited && lookup.type !== SWEEP;
      return hopeless ? ended() : retried(result.details, result.retryAfter);
    }
    case 'not_found': {
      const since = missing_since ?? instantAt(now);
      return awaited && now - Date.parse(since) < PATIENCE
        ? { ...retried(result.details), missing_since: since }
        : ended({ status: 'quarantined', reason: 'not_found', details: result.details });
    }
  }
}
