import type { IncomingHttpHeaders } from 'node:http';
import type { Mode } from '../domain/kinds/mode.js';
import type { Instant } from '../platform/values/instant.js';
import type { Origin } from '../providers/payload.js';
import type { Reading } from '../providers/reading.js';
import type { EventReason, EventStatus } from './event-status.js';

// An event, as the modules after ingestion see it.

/** Where the events of a subject go that would hold up the others. */
export type SideTrack = 'retry' | 'slow';

/** An event whose facts are longer belongs on the slow track. */
export const LARGE_FACTS_BYTES = 256 * 2 ** 10;

/** An event that waits for the projector. */
export interface WorkItem extends Reading {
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
  /** Its order if it names one, else its resource, else itself. */
  subject: string;
  /** The side track that has events of its subject, if any has. */
  track: SideTrack | null;
}

/** What became of an event. */
export interface Outcome {
  seq: string;
  status: EventStatus;
  reason?: EventReason | null;
  details?: string | null;
  /** The JSON of the `Changes` to its resource, and to that resource's order. */
  changes?: string;
  order_changes?: string;
}

/** An event of the log, with what was last read from it and what became of it. */
export interface StoredEvent extends Omit<Reading, 'status' | 'reason'> {
  seq: string;
  source: string;
  event_id: string;
  /** Null if its row in `work` or `outcomes` has been deleted by hand. */
  status: EventStatus | null;
  reason: EventReason | null;
  changes: string | null;
  /** The mode that it had when it came. Null if format 1 stored it. */
  received_mode: Mode | null;
  /** The database's time when it was taken from the log, in Unix milliseconds. */
  taken_at: number;
  origin: Origin;
  notify: boolean;
  erased: boolean;
  headers: IncomingHttpHeaders;
  /** Null if it is gone, or was not asked for. */
  body: Buffer | null;
}
