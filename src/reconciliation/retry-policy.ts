import type { EventReason, EventStatus } from '../ingestion/event-status.js';
import { type Instant, instantAt } from '../platform/values/instant.js';
import { type Lookup, SWEEP } from './lookup.js';

/** The result of one try at a lookup. Times are in Unix milliseconds. */
export type TryResult =
  | { outcome: 'found'; againAt?: number }
  | { outcome: 'not_found'; details: string }
  | { outcome: 'failed'; details: string; retryAfter?: number }
  | { outcome: 'postponed'; until: number };

/** The new state of a lookup after a try, and of the events that wait for it. */
export interface LookupUpdate {
  /** `null` ends the lookup. */
  due_at: Instant | null;
  tries: number;
  missing_since: Instant | null;
  last_error: string | null;
  events?: { status: EventStatus; reason: EventReason; details?: string };
}

export const MAX_RETRY_DELAY_MS = 600_000;
const RETRY_DELAYS_MS = [1000, 5000, 15_000, 60_000, 180_000];
/**
 * These take about a day. A lookup that an event waits for has no limit, because it may be a
 * payment.
 */
const MAX_TRIES = 150;
/**
 * How long "not found" is retried for a waiting event. A provider's API can lag behind its
 * webhooks.
 */
const NOT_FOUND_GRACE_MS = 30 * 60_000;

/** Decides whether a lookup is done, given up or tried again, and when. */
export function updateAfterTry(
  lookup: Lookup,
  result: TryResult,
  began: number,
  now: number,
): LookupUpdate {
  const { awaited, tries, missing_since, last_error, last_due_at } = lookup;
  const ended = (events?: LookupUpdate['events'], againAt?: number): LookupUpdate => {
    const requestedAgainAt = Date.parse(last_due_at) > began ? last_due_at : null;
    const due_at = againAt === undefined ? requestedAgainAt : instantAt(againAt);
    return { due_at, tries: 0, missing_since: null, last_error: null, events };
  };
  const retried = (details: string, retryAfter = 0): LookupUpdate => ({
    due_at: instantAt(now + Math.max(RETRY_DELAYS_MS[tries] ?? MAX_RETRY_DELAY_MS, retryAfter)),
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
      const givesUp = tries + 1 >= MAX_TRIES && !awaited && lookup.type !== SWEEP;
      return givesUp ? ended() : retried(result.details, result.retryAfter);
    }
    case 'not_found': {
      const since = missing_since ?? instantAt(now);
      return awaited && now - Date.parse(since) < NOT_FOUND_GRACE_MS
        ? { ...retried(result.details), missing_since: since }
        : ended({ status: 'quarantined', reason: 'not_found', details: result.details });
    }
  }
}
