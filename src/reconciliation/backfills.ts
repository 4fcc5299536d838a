import { Injectable } from '@nestjs/common';
import { Sources } from '../ingestion/sources/sources.js';
import { Database } from '../platform/database/database.js';
import { Clock } from '../platform/scheduling/clock.js';
import type { Instant } from '../platform/values/instant.js';
import { Refusal } from '../platform/values/refusal.js';
import { settingOf } from '../providers/source.js';
import type { SweepReport } from './api/lookup.dto.js';
import { LookupReports } from './lookup-reports.js';
import { LookupRunner } from './lookup-runner.js';
import { queueLookups } from './sql/queue-lookups.js';
import { nextPageOf } from './sweeps.js';

const START_UNLESS_RUNNING = `
  INSERT INTO tangguh.sweeps AS s (source, name, since, started_at) VALUES ($1, 'backfill', $2, $3)
  ON CONFLICT (source, name) DO UPDATE
  SET since = excluded.since, started_at = excluded.started_at, cursor = NULL, found = 0, finished_at = NULL
  WHERE s.finished_at IS NOT NULL OR s.since IS DISTINCT FROM excluded.since`;

@Injectable()
export class Backfills {
  constructor(
    private readonly sources: Sources,
    private readonly database: Database,
    private readonly runner: LookupRunner,
    private readonly reports: LookupReports,
    private readonly clock: Clock,
  ) {}

  /** One that is under way with the same `since` goes on from where it is, at once. */
  async start(sourceName: string, since: Instant | undefined): Promise<SweepReport> {
    const { name, type, provider, lookups } = this.sources.named(sourceName);
    if (!provider.api?.objects) {
      throw new Refusal('conflict', `a source of TYPE ${type} has no lists to backfill from`);
    }
    if (!lookups) throw new Refusal('conflict', `set ${settingOf(name, 'API_KEY')} to backfill`);

    const now = this.clock.now();
    await this.database.transaction(async (sql) => {
      await queueLookups(sql, [nextPageOf(name, 'backfill')], now);
      await sql.query(START_UNLESS_RUNNING, [name, since, new Date(now)]);
    });
    const report = (await this.reports.bySource())(name);
    this.runner.wake();
    return report.backfill as SweepReport;
  }
}
