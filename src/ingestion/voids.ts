import { API_SOURCE } from '../domain/kinds/write.js';
import type { Sql } from '../platform/database/sql.js';

export const VOID_TYPES = ['event.voided', 'event.restored'] as const;

/** What a void makes of an event's reading. With nothing to look up, a resend does not queue it again. */
export const VOIDED = {
  status: 'ignored',
  reason: 'voided',
  details: null,
  lookup_type: null,
  lookup_id: null,
} as const;

/** The `idempotency_key` of the writes that void or restore an event. The log has an index on that. */
export function voidKeyOf({ source, event_id }: { source: string; event_id: string }): string {
  return `${source}/${event_id}`;
}

export interface Void {
  seq: string;
  /** The `seq` of the event that it voids or restores. */
  target: string;
  type: (typeof VOID_TYPES)[number];
}

// OFFSET 0 leaves only the key to choose an index by.
const VOIDS_OF = `
  SELECT v.seq, e.seq AS target, v.type FROM tangguh.events e, LATERAL (
    SELECT * FROM tangguh.events WHERE idempotency_key = e.source || '/' || e.event_id OFFSET 0) v
  WHERE e.seq = ANY ($1) AND v.source = $2 AND v.type = ANY ($3) ORDER BY v.seq`;

/** The voids and restores of some events, oldest first. It reads only the log, and no body. */
export function voidsOf(sql: Sql, seqs: readonly string[]): Promise<Void[]> {
  return sql.query<Void>(VOIDS_OF, [seqs, API_SOURCE, VOID_TYPES]);
}
