import { sqlFunction } from '../../../../platform/database/sql-function.js';
import type { Total } from '../totals.dto.js';
import { eachSum, SUM_NAMES } from './sum-columns.js';

const CONTRIBUTIONS = eachSum((_, contribution) => contribution);

const within = (time: string): string =>
  `${time} >= to_timestamp(span.start) AND ${time} < to_timestamp(span."end")`;

type Filter = string | null;

/**
 * Adds up each period, source and currency that has movements. `spans` is the JSON of `Span`s, each with its
 * `period`. As one statement, it sees a pending sum either before or after its merge, and so counts it once.
 */
export const readTotals = sqlFunction<
  [spans: string, source: Filter, currency: Filter, mode: Filter],
  Total
>('read_totals', {
  args: 'spans jsonb, of_source text, of_currency text, of_mode text',
  returns: `TABLE (period text, source text, currency text, ${eachSum((name) => `${name} numeric`)}, net numeric)`,
  body: `BEGIN
    RETURN QUERY
    SELECT span.period, source, nullif(currency, ''), ${eachSum((name) => `trim_scale(sum(${name}))`)},
      trim_scale(sum(payments) - sum(refunds) - sum(chargebacks))
    FROM jsonb_to_recordset(spans) AS span(period text COLLATE "C", seconds int, start float8, "end" float8),
    -- OFFSET 0 makes each of these a scan of one span, by the index on its time.
    LATERAL (
      SELECT source, currency, mode, movements, ${SUM_NAMES} FROM tangguh.movement_sums
      WHERE seconds = span.seconds AND ${within('starts_at')}
      UNION ALL
      SELECT source, currency, mode, movements, ${CONTRIBUTIONS} FROM tangguh.pending_sums
      WHERE span.seconds > 0 AND ${within('starts_at')}
      UNION ALL
      SELECT source, coalesce(currency, ''), mode, 1, ${CONTRIBUTIONS} FROM tangguh.movement_rows
      WHERE span.seconds = 0 AND ${within('occurred_at')}
      OFFSET 0) part
    WHERE (of_source IS NULL OR source = of_source) AND (of_currency IS NULL OR currency = of_currency)
      AND (of_mode IS NULL OR mode = of_mode)
    GROUP BY span.period, source, currency HAVING sum(movements) > 0
    ORDER BY span.period, source, currency;
  END`,
});
