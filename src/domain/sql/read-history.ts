import { routine } from '../../database/routine.js';
import type { ResourceKey } from '../resource.js';
import { EVENT_FACTS, PROJECTED } from './resource-columns.js';

/** Every projected event of each resource, as the JSON of an `EventFacts[]`. */
export const readHistory = routine<[keys: string], ResourceKey & { events: string | null }>(
  'read_history',
  {
    args: 'keys jsonb',
    returns: 'TABLE (kind text, source text, id text, events text)',
    body: `BEGIN
      RETURN QUERY
      SELECT k.kind, k.source, k.id, (
        SELECT ${EVENT_FACTS}
        FROM (SELECT * FROM tangguh.outcomes WHERE resource_id = k.id OFFSET 0) o
        WHERE o.kind = k.kind AND k.source IN (o.source, '') AND o.status IN ${PROJECTED})
      FROM jsonb_to_recordset(keys) AS k(kind text, source text, id text);
    END`,
  },
);
