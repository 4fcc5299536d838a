import { Injectable } from '@nestjs/common';
import { Clock } from '../../platform/scheduling/clock.js';
import { Scheduler } from '../../platform/scheduling/scheduler.js';
import { CLOCK_SLACK_MS, TimeHealer } from '../../platform/scheduling/time-healer.js';
import { instantAt } from '../../platform/values/instant.js';
import { TrafficRepository } from '../../transport/traffic.repository.js';
import { BacklogSampleRepository, type ChartPoint } from './backlog-sample.repository.js';
import { type HistoryQuery, type HistoryReport, MAX_HISTORY_HOURS } from './history.dto.js';
import { StatsService } from './stats.service.js';

const SAMPLE_INTERVAL_MS = 30_000;
const STEPS = 60;

/** Keeps a week of traffic and backlog sizes by the minute, so that charts need no Prometheus. */
@Injectable()
export class HistoryService {
  constructor(
    private readonly samples: BacklogSampleRepository,
    private readonly traffic: TrafficRepository,
    private readonly stats: StatsService,
    private readonly clock: Clock,
    scheduler: Scheduler,
    healer: TimeHealer,
  ) {
    scheduler.every(SAMPLE_INTERVAL_MS, 'history', () => this.sample());
    // A sample from the future would show as a peak when its minute comes.
    healer.add('backlog samples', async (now) => ({
      healed: await samples.deleteAfter(instantAt(now + CLOCK_SLACK_MS)),
    }));
  }

  async read({ hours = 1, source }: HistoryQuery): Promise<HistoryReport> {
    const stepMs = Temporal.Duration.from({ hours }).total('milliseconds') / STEPS;
    const start = (Math.floor(this.clock.now() / stepMs) + 1 - STEPS) * stepMs;
    const requests = await this.traffic.countPerStep(instantAt(start), stepMs, source);
    const levels = await this.samples.peakPerStep(instantAt(start), stepMs);
    const within = (points: ChartPoint[], index: number): Record<string, number> =>
      Object.fromEntries(points.filter((p) => p.step === index).map(({ name, n }) => [name, n]));
    return {
      step_seconds: stepMs / 1000,
      steps: Array.from({ length: STEPS }, (_, index) => ({
        at: instantAt(start + index * stepMs),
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
    const now = Temporal.Instant.fromEpochMilliseconds(this.clock.now());
    const oldest = now.subtract({ hours: MAX_HISTORY_HOURS }).toString();
    await this.traffic.deleteBefore(oldest);
    await this.samples.deleteBefore(oldest);
    const minute = now.round({ smallestUnit: 'minute', roundingMode: 'floor' });
    await this.samples.record(minute.toString(), levels);
  }
}
