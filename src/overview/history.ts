import { Injectable } from '@nestjs/common';
import { Input, Output } from '../api/members.js';
import { COUNT, integer, NAME, TIME } from '../api/types.js';
import { Clock } from '../background/clock.js';
import { Loops } from '../background/loops.js';
import { Database } from '../database/database.js';
import { Traffic } from '../transport/traffic.js';
import { instantAt } from '../values/instant.js';
import { Stats } from './stats.js';

const MINUTE = 60_000;
const HOURS_KEPT = 7 * 24;
const STEPS = 60;
const COUNTS = { schema: { type: 'object', additionalProperties: COUNT.schema } as object };

export class HistoryQuery {
  @Input(integer(1, HOURS_KEPT), 'How far back; 1 by default') hours?: number;
  @Input(NAME, 'Count the requests of this source only') source?: string;
}

class HistoryStep {
  @Output(TIME, 'Its start') at!: string;
  @Output(COUNTS, 'Requests per reason') requests!: Record<string, number>;
  @Output(COUNTS, 'The peak of each backlog, and of `quarantined`, `failed` and `dead`')
  levels!: Record<string, number>;
}

export class HistoryReport {
  @Output(COUNT, 'The length of a step') step_seconds!: number;
  @Output([HistoryStep], 'Oldest first') steps!: HistoryStep[];
}

interface Point {
  step: number;
  name: string;
  n: number;
}

/** A week of traffic and backlog by the minute, for charts that need no Prometheus. */
@Injectable()
export class History {
  constructor(
    private readonly database: Database,
    private readonly traffic: Traffic,
    private readonly stats: Stats,
    private readonly clock: Clock,
    loops: Loops,
  ) {
    loops.every(MINUTE / 2, 'history', () => this.sample());
  }

  async read({ hours = 1, source }: HistoryQuery): Promise<HistoryReport> {
    await this.traffic.record();
    const length = hours * MINUTE;
    const start = (Math.floor(this.clock.now() / length) + 1 - STEPS) * length;
    const step = `floor(extract(epoch FROM minute - $1) * 1000 / ${length})::int AS step`;
    const requests = await this.database.query<Point>(
      `SELECT ${step}, reason AS name, sum(requests)::float8 AS n FROM tangguh.traffic
       WHERE minute >= $1 AND ($2::text IS NULL OR source = $2) GROUP BY 1, 2`,
      [new Date(start), source],
    );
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
    await this.database.query(
      `WITH old_traffic AS (DELETE FROM tangguh.traffic WHERE minute < $3),
            old_samples AS (DELETE FROM tangguh.backlog_samples WHERE minute < $3)
       INSERT INTO tangguh.backlog_samples AS s
       SELECT date_trunc('minute', $1::timestamptz), key, value::bigint FROM jsonb_each_text($2)
       ON CONFLICT (minute, name) DO UPDATE SET size = greatest(s.size, excluded.size)`,
      [this.clock.iso(), levels, new Date(this.clock.now() - HOURS_KEPT * 60 * MINUTE)],
    );
  }
}
