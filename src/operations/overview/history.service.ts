import { Injectable } from '@nestjs/common';
import { Database } from '../../platform/database/database.js';
import { IntegerField, SourceField } from '../../platform/http/request-fields.js';
import { ResponseField } from '../../platform/http/response-fields.js';
import { COUNT, mapOf, TIME } from '../../platform/http/schemas.js';
import { Clock } from '../../platform/scheduling/clock.js';
import { Scheduler } from '../../platform/scheduling/scheduler.js';
import { instantAt } from '../../platform/values/instant.js';
import { TrafficRepository } from '../../transport/traffic.repository.js';
import { StatsService } from './stats.service.js';

const MINUTE = 60_000;
const HOURS_KEPT = 7 * 24;
const STEPS = 60;
const COUNTS = mapOf(COUNT);

export class HistoryQuery {
  @IntegerField('How far back; 1 by default', { min: 1, max: HOURS_KEPT }) hours?: number;
  @SourceField('Count the requests of this source only') source?: string;
}

class HistoryStep {
  @ResponseField(TIME, 'Its start') at!: string;
  @ResponseField(COUNTS, 'Requests per reason') requests!: Record<string, number>;
  @ResponseField(COUNTS, 'The peak of each backlog, and of `quarantined`, `failed` and `dead`')
  levels!: Record<string, number>;
}

export class HistoryReport {
  @ResponseField(COUNT, 'The length of a step') step_seconds!: number;
  @ResponseField([HistoryStep], 'Oldest first') steps!: HistoryStep[];
}

interface Point {
  step: number;
  name: string;
  n: number;
}

/** A week of traffic and backlog by the minute, for charts that need no Prometheus. */
@Injectable()
export class HistoryService {
  constructor(
    private readonly database: Database,
    private readonly traffic: TrafficRepository,
    private readonly stats: StatsService,
    private readonly clock: Clock,
    scheduler: Scheduler,
  ) {
    scheduler.every(MINUTE / 2, 'history', () => this.sample());
  }

  async read({ hours = 1, source }: HistoryQuery): Promise<HistoryReport> {
    const length = hours * MINUTE;
    const start = (Math.floor(this.clock.now() / length) + 1 - STEPS) * length;
    const step = `floor(extract(epoch FROM minute - $1) * 1000 / ${length})::int AS step`;
    const requests = await this.traffic.countPerStep(instantAt(start), length, source);
    const levels = await this.database.query<Point>(
      `SELECT ${step}, name, max(size)::float8 AS n FROM tangguh.backlog_samples
       WHERE minute >= $1 GROUP BY 1, 2`,
      [new Date(start)],
    );
    const within = (points: Point[], index: number): Record<string, number> =>
      Object.fromEntries(points.filter((p) => p.step === index).map(({ name, n }) => [name, n]));
    return {
      step_seconds: length / 1000,
      steps: Array.from({ length: STEPS }, (_, index) => ({
        at: instantAt(start + index * length),
        requests: within(requests, index),
        levels: within(levels, index),
      })),
    };
  }

  private async sample(): Promise<void> {
    const { events, deliveries, backlogs } = await this.stats.totals();
    const levels = {
      ...Object.fromEntries(Object.entries(backlogs).map(([name, { size }]) => [name, size])),
      quarantined: events.quarantined,
      failed: events.failed,
      dead: deliveries.dead,
    };
    const oldest = instantAt(this.clock.now() - HOURS_KEPT * 60 * MINUTE);
    await this.traffic.deleteBefore(oldest);
    await this.database.query(
      `WITH old_samples AS (DELETE FROM tangguh.backlog_samples WHERE minute < $3)
       INSERT INTO tangguh.backlog_samples AS s
       SELECT date_trunc('minute', $1::timestamptz), key, value::bigint FROM jsonb_each_text($2)
       ON CONFLICT (minute, name) DO UPDATE SET size = greatest(s.size, excluded.size)`,
      [this.clock.iso(), levels, oldest],
    );
  }
}
