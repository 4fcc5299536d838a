import { routine } from '../../database/routine.js';
import type { Reading } from '../../facts/reading.js';
import type { Instant } from '../../values/instant.js';

/** An event that waits for the projector. */
export interface Work extends Reading {
  seq: string;
  source: string;
  event_id: string;
  received_at: Instant;
  /** Of its body, in bytes. */
  size: number;
  tries: number;
  /** Its changes write messages. */
  notify: boolean;
  /** It has not been through the projector before. */
  fresh: boolean;
}

export const MOST_EVENTS = 500;
export const MOST_BYTES = 8 * 2 ** 20;

/** Takes the oldest waiting events in a range that no other replica has. */
export const claimWork = routine<[first: string, last: string, now: string], Work>('claim_work', {
  args: 'first_seq bigint, last_seq bigint, at timestamptz',
  returns: 'SETOF tangguh.work',
  body: `BEGIN
    RETURN QUERY
    SELECT (claimed.w).* FROM (
      SELECT w, sum((w).size) OVER (ORDER BY seq) - (w).size AS bytes_before FROM (
        SELECT w, seq FROM tangguh.work w
        WHERE seq BETWEEN first_seq AND last_seq AND (retry_at IS NULL OR retry_at <= at)
        ORDER BY seq LIMIT ${MOST_EVENTS} FOR UPDATE SKIP LOCKED) locked
    ) claimed WHERE bytes_before < ${MOST_BYTES};
  END`,
});
