import { READING_COLUMNS } from '../../ingestion/event.entities.js';
import { lockEvents } from '../../ingestion/sql/lock-events.js';
import { columnList } from '../../platform/database/sql-function.js';
import type { Sql } from '../../platform/database/sql.js';
import { Refusal } from '../../platform/values/refusal.js';
import { excerpt } from '../../platform/values/text.js';
import type { Source } from '../../providers/source.js';
import { reread } from './reread.js';

const NAMES = Object.keys(READING_COLUMNS).join(', ');
const RESTORE = `
  INSERT INTO tangguh.outcomes (seq, received_at, processed_at, source, event_id, ${NAMES})
  SELECT seq, received_at, $2, source, event_id, ${NAMES}
  FROM jsonb_to_recordset($1) AS r(seq bigint, ${columnList(READING_COLUMNS)})
  JOIN tangguh.events USING (seq) ON CONFLICT DO NOTHING`;

/** Reads the bytes of events whose facts were deleted. It leaves resources to the rest of a rebuild. */
export async function restoreOutcomes(
  sql: Sql,
  seqs: string[],
  sources: ReadonlyMap<string, Source>,
  now: string,
): Promise<void> {
  const outcomes = (await sql.call(lockEvents, seqs, true)).map((event) => {
    const reading = reread(event, sources);
    if (!reading) {
      throw new Refusal(
        'conflict',
        `the facts of event ${excerpt(event.event_id)} of ${event.source} were deleted, and its ${event.body ? 'source is not configured' : 'body is gone'}. Restore tangguh.outcomes from a backup: a rebuild without it would lose state`,
      );
    }
    const outcome = { seq: event.seq, ...reading };
    // The answer to its lookup is in the log too.
    if (reading.status === 'pending') return { ...outcome, status: 'ignored', reason: 'looked_up' };
    return reading.status
      ? outcome
      : { ...outcome, status: 'applied', details: 'read by a rebuild' };
  });
  await sql.query(RESTORE, [JSON.stringify(outcomes), now]);
}
