import type { ResourceKey } from '../../domain/kinds/resource.js';
import { sqlFunction } from '../../platform/database/sql-function.js';
import type { Instant } from '../../platform/values/instant.js';

export const MAX_UNFINISHED = 500;

/**
 * Lists a source's resources that still wait for money, in order of their last change: those after
 * the position (`after_time`, `after_seq`), up to the time `until`. The `CASE` must stay the same
 * as the condition of the partial index `resources_unfinished`, or the planner cannot use that
 * index.
 */
export const unfinishedResources = sqlFunction<
  [source: string, afterTime: string, afterSeq: string, until: string],
  ResourceKey & { changed_at: Instant; seq: string }
>('unfinished_resources', {
  args: 'name text, after_time timestamptz, after_seq bigint, until timestamptz',
  returns: 'TABLE (kind text, source text, id text, changed_at timestamptz, seq bigint)',
  body: `BEGIN
    RETURN QUERY
    SELECT kind, source, id, changed_at, seq FROM tangguh.resources
    WHERE source = name AND (changed_at, seq) > (after_time, after_seq) AND changed_at <= until AND
      CASE kind
        WHEN 'order' THEN status <> 'canceled' AND payment_status IN ('unpaid', 'pending', 'partially_paid')
        ELSE status IN ('pending', 'authorized', 'draft', 'open', 'past_due', 'incomplete')
      END
    ORDER BY changed_at, seq LIMIT ${MAX_UNFINISHED};
  END`,
});
