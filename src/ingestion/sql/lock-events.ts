import type { IncomingHttpHeaders } from 'node:http';
import { routine } from '../../database/routine.js';
import type { EventReason, EventStatus, Origin } from '../../facts/event-status.js';
import type { Reading } from '../../facts/reading.js';

/** An event of the log, with what was last read from it and what became of it. */
export interface StoredEvent extends Omit<Reading, 'status'> {
  seq: string;
  source: string;
  event_id: string;
  /** Null if its row in `work` or `outcomes` has been deleted by hand. */
  status: EventStatus | null;
  reason: EventReason | null;
  changes: string | null;
  origin: Origin;
  notify: boolean;
  erased: boolean;
  headers: IncomingHttpHeaders;
  /** Null if it is gone, or was not asked for. */
  body: Buffer | null;
}

/**
 * Holds events still against the projector, a replay and an erasure, and only then reads them. Work
 * is locked first: an event that is projected meanwhile is found among the outcomes.
 */
export const lockEvents = routine<[seqs: string[], bodies: boolean], StoredEvent>('lock_events', {
  args: 'seqs bigint[], bodies boolean',
  returns: `TABLE (seq bigint, source text, event_id text, status text, reason text, details text,
    kind text, resource_id text, order_id text, lookup_type text, lookup_id text, facts text,
    changes text, origin text, notify boolean, erased boolean, headers json, body bytea)`,
  body: `BEGIN
    PERFORM FROM tangguh.work WHERE seq = ANY (seqs) ORDER BY seq FOR UPDATE;
    PERFORM FROM tangguh.outcomes WHERE seq = ANY (seqs) ORDER BY seq FOR UPDATE;
    RETURN QUERY
    SELECT e.seq, e.source, e.event_id, s.status, s.reason, s.details, s.kind, s.resource_id,
           s.order_id, s.lookup_type, s.lookup_id, s.facts, s.changes, e.origin, e.notify, e.erased,
           e.headers, CASE WHEN bodies THEN e.body END
    FROM tangguh.events e
    LEFT JOIN LATERAL (SELECT * FROM tangguh.event_states WHERE seq = e.seq OFFSET 0) s ON true
    WHERE e.seq = ANY (seqs) ORDER BY e.seq;
  END`,
});
