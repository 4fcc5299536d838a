import { Injectable } from '@nestjs/common';
import { DefaultMode } from '../../../ingestion/sources/default-mode.js';
import { Database } from '../../../platform/database/database.js';
import { padAmount } from '../../../platform/values/currency.js';
import type { Instant } from '../../../platform/values/instant.js';
import { UpgradeStatus } from '../upgrade-status.js';
import { DateRange } from './periods.js';
import { spansOf } from './spans.js';
import { readTotals } from './sql/read-totals.js';
import type { Total, TotalsQuery, TotalsReport } from './totals.dto.js';

const EXTENT = `SELECT min(occurred_at) AS first, max(occurred_at) AS last FROM tangguh.movement_rows
  WHERE occurred_at >= to_timestamp($1) AND occurred_at < to_timestamp($2)`;

/** Adds up movements by day or month, from sums that are kept as they are written. */
@Injectable()
export class TotalsService {
  constructor(
    private readonly database: Database,
    private readonly defaultMode: DefaultMode,
    private readonly upgrade: UpgradeStatus,
  ) {}

  async read(query: TotalsQuery): Promise<TotalsReport> {
    const { from, to, by = 'day', time_zone = 'UTC', source = null, currency = null } = query;
    const range = new DateRange(from, to, time_zone);
    const mode = await this.defaultMode.resolve(query.mode);
    // This is asked first, so that sums read before an upgrade's end are never called complete.
    const complete = await this.upgrade.isComplete();

    const totals = await this.database.snapshot(async (sql) => {
      type Extent = { first: Instant | null; last: Instant };
      const [extent] = await sql.query<Extent>(EXTENT, [range.start, range.end]);
      if (!extent?.first) return [];
      const spans = range
        .periods(by, extent.first, extent.last)
        .flatMap(({ name, start, end }) =>
          spansOf(start, end).map((span) => ({ ...span, period: name })),
        );
      const onlyMode = mode === 'all' ? null : mode;
      return sql.call(readTotals, JSON.stringify(spans), source, currency, onlyMode);
    });
    return { data: totals.map(padded), complete };
  }
}

function padded({ period, source, currency, ...amounts }: Total): Total {
  for (const name of Object.keys(amounts) as (keyof typeof amounts)[]) {
    amounts[name] = padAmount(amounts[name], currency);
  }
  return { period, source, currency, ...amounts };
}
