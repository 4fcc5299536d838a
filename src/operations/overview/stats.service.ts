import { Injectable } from '@nestjs/common';
import { DELIVERY_STATUSES } from '../../delivery/delivery-status.js';
import { EVENT_STATUSES } from '../../ingestion/event-status.js';
import { WorkQueue } from '../../ingestion/work-queue.js';
import { countsOf } from '../../platform/database/counts.js';
import { Database } from '../../platform/database/database.js';
import { Backlogs } from '../../platform/metrics/backlogs.js';
import { Metrics } from '../../platform/metrics/metrics.js';
import { compareInstants } from '../../platform/values/instant.js';
import { UpgradeProgress } from '../upgrade/upgrade-progress.js';
import { SkewedReplicaRepository } from './skewed-replica.repository.js';
import { StallService } from './stall.service.js';
import type { Totals } from './stats.dto.js';

/**
 * Counts events and deliveries by status. Triggers keep the counts up to date, so reading them
 * takes the same time however large the tables are.
 */
@Injectable()
export class StatsService {
  constructor(
    private readonly database: Database,
    private readonly workQueue: WorkQueue,
    private readonly backlogs: Backlogs,
    private readonly stalls: StallService,
    private readonly upgrade: UpgradeProgress,
    private readonly skewedReplicas: SkewedReplicaRepository,
    metrics: Metrics,
  ) {
    backlogs.add('events', async () => {
      const waiting = await database.connection((sql) => workQueue.count(sql));
      const times = waiting.flatMap(({ since }) => since ?? []).sort(compareInstants);
      return { size: waiting.reduce((total, { n }) => total + n, 0), since: times[0] ?? null };
    });

    const events = metrics.gauge('webhook_events', 'Events in the log', ['status']);
    const deliveries = metrics.gauge('webhook_deliveries', 'Deliveries', ['status']);
    const up = metrics.gauge('webhook_database_up', 'Whether this scrape reached the database');
    metrics.onScrape(async () => {
      up.set(0);
      const counts = await this.counts();
      up.set(1);
      for (const [status, n] of Object.entries(counts.events)) events.set({ status }, n);
      for (const [status, n] of Object.entries(counts.deliveries)) deliveries.set({ status }, n);
    });
  }

  async totals(): Promise<Totals> {
    return {
      ...(await this.counts()),
      backlogs: await this.backlogs.read(),
      stalls: await this.stalls.longest(),
      upgrade: await this.upgrade.report(),
      skewed_replicas: await this.skewedReplicas.list(),
    };
  }

  private counts(): Promise<Pick<Totals, 'events' | 'deliveries'>> {
    return this.database.snapshot(async (sql) => {
      const events = await countsOf(sql, 'outcomes', EVENT_STATUSES);
      for (const { status, n } of await this.workQueue.count(sql)) events[status] += n;
      return { events, deliveries: await countsOf(sql, 'deliveries', DELIVERY_STATUSES) };
    });
  }
}
