import { Injectable } from '@nestjs/common';
import { Sources } from '../ingestion/sources/sources.js';
import { countsOf } from '../platform/database/counts.js';
import { Database } from '../platform/database/database.js';
import { type Backlog, Backlogs } from '../platform/metrics/backlogs.js';
import type { Instant } from '../platform/values/instant.js';
import type { LookupReport, SweepReport } from './api/lookup.dto.js';
import { isAskable, SWEEP } from './lookup.js';

const SWEEPS = `
  SELECT s.source, s.name, s.since, s.found::float8, s.started_at, s.finished_at, l.last_error,
    CASE WHEN l.last_error IS NOT NULL THEN 'failing' WHEN s.finished_at IS NULL THEN 'running' ELSE 'done' END AS status
  FROM tangguh.sweeps s LEFT JOIN LATERAL (
    SELECT last_error FROM tangguh.lookups WHERE (id, type, source || '') = (s.name, '${SWEEP}', s.source) LIMIT 1
  ) l ON true`;

const OLDEST = `
  SELECT min((SELECT min(asked_at) FROM tangguh.lookups WHERE status = name)) AS since
  FROM unnest($1::text[]) AS name`;

/** How the lookups of the configured sources stand. */
@Injectable()
export class LookupReports {
  private readonly names: string[];

  constructor(
    private readonly sources: Sources,
    private readonly database: Database,
    backlogs: Backlogs,
  ) {
    this.names = [...sources.keys()];
    backlogs.add('lookups', () => this.backlog());
  }

  bySource(): Promise<(source: string) => LookupReport> {
    return this.database.connection(async (sql) => {
      const waiting = await countsOf(sql, 'lookups', this.names);
      const rows = await sql.query<SweepReport & { source: string; name: string }>(SWEEPS);
      const sweeps = new Map(rows.map(({ source, name, ...rest }) => [`${source}/${name}`, rest]));
      return (name) => {
        const source = this.sources.get(name);
        const askable = isAskable(source);
        return {
          lookups_waiting: waiting[name] ?? 0,
          can_backfill: askable && source.provider.api.objects !== undefined,
          backfill: sweeps.get(`${name}/backfill`) ?? null,
          missed_events: (askable && sweeps.get(`${name}/events`)) || null,
        };
      };
    });
  }

  private backlog(): Promise<Backlog> {
    return this.database.connection(async (sql) => {
      const counts = Object.values(await countsOf(sql, 'lookups', this.names));
      const size = counts.reduce((total, count) => total + count, 0);
      const [oldest] = size ? await sql.query<{ since: Instant }>(OLDEST, [this.names]) : [];
      return { size, since: oldest?.since ?? null };
    });
  }
}
