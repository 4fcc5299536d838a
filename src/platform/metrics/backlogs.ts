import { Injectable } from '@nestjs/common';
import { Clock } from '../scheduling/clock.js';
import type { Instant } from '../values/instant.js';
import { Metrics } from './metrics.js';

export interface Backlog {
  size: number;
  /** Since when its oldest item has been due. */
  since: Instant | null;
}

export interface BacklogReport {
  size: number;
  age_seconds: number;
}

/** The queues of work that modules keep in the database, for the metrics and the stats. */
@Injectable()
export class Backlogs {
  private readonly readers = new Map<string, () => Promise<Backlog>>();

  constructor(
    private readonly clock: Clock,
    metrics: Metrics,
  ) {
    const size = metrics.gauge('webhook_backlog_size', 'Items that wait', ['backlog']);
    const age = metrics.gauge('webhook_backlog_age_seconds', 'How long the oldest has been due', [
      'backlog',
    ]);
    metrics.onScrape(async () => {
      for (const [backlog, report] of Object.entries(await this.read())) {
        size.set({ backlog }, report.size);
        age.set({ backlog }, report.age_seconds);
      }
    });
  }

  add(name: string, read: () => Promise<Backlog>): void {
    this.readers.set(name, read);
  }

  async read(): Promise<Record<string, BacklogReport>> {
    const reports: Record<string, BacklogReport> = {};
    for (const [name, read] of this.readers) {
      const { size, since } = await read();
      const age = since ? Math.max(0, this.clock.now() - Date.parse(since)) : 0;
      reports[name] = { size, age_seconds: age / 1000 };
    }
    return reports;
  }
}
