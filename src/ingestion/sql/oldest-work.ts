import type { Kind } from '../../domain/kinds/kinds.js';
import { nameInBody, sqlFunction } from '../../platform/database/sql-function.js';
import type { Instant } from '../../platform/values/instant.js';
import type { SideTrack } from '../event-rows.js';
import { subjectsAside } from './set-aside.js';

/** Of each side track, only the first subjects by name are looked at. */
const MAX_SUBJECTS = 20;

/** An event that is the next of its subject to be projected. */
export interface OldestWork {
  received_at: Instant;
  source: string;
  event_id: string;
  kind: Kind | null;
  resource_id: string | null;
  order_id: string | null;
  track: SideTrack | null;
  /** The error of its last try, if that threw. */
  error: string | null;
}

const COLUMNS = `received_at, source, event_id, kind, resource_id, order_id, track,
  CASE WHEN tries > 0 THEN details END`;

/** The oldest new event of the main track, and that of each subject on a side track. */
export const oldestWork = sqlFunction<[], OldestWork>('oldest_work', {
  args: '',
  returns: `TABLE (received_at timestamptz, source text, event_id text, kind text, resource_id text,
    order_id text, track text, error text)`,
  body: `BEGIN
    RETURN QUERY
    SELECT ${COLUMNS} FROM tangguh.work WHERE seq > 0 AND track IS NULL AND fresh ORDER BY seq LIMIT 1;

    RETURN QUERY
    SELECT w.* FROM unnest('{retry,slow}'::text[]) side, ${nameInBody(subjectsAside)}(side, '', ${MAX_SUBJECTS}) next_subject,
    -- "BETWEEN" with this ORDER BY leaves only the index of side tracks to give the sort order.
    LATERAL (SELECT ${COLUMNS} FROM tangguh.work
             WHERE track = side AND subject BETWEEN next_subject.name AND next_subject.name AND fresh
             ORDER BY subject, seq LIMIT 1) w;
  END`,
});
