import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { hostname } from 'node:os';
import { Injectable } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import { Log } from '../../platform/logging/log.js';
import { Metrics } from '../../platform/metrics/metrics.js';
import { Clock } from '../../platform/scheduling/clock.js';
import { Scheduler } from '../../platform/scheduling/scheduler.js';
import { REPORT_LIFETIME_MS, SkewedReplicaRepository } from './skewed-replica.repository.js';

const INTERVAL_MS = 1000;
const RENEW_AFTER_MS = REPORT_LIFETIME_MS / 3;
/** The two limits differ, so that a skew which stays near one does not fill the log. */
const SKEW_SECONDS = { begins: 5, ends: 4 };

/** Says in the log, the metrics and the stats when this machine's clock differs from the database's. */
@Injectable()
export class SkewReporter {
  private skewed = false;
  /** What the database has of this replica, and since when by the monotonic clock. */
  private stored?: { seconds: number; at: number };

  constructor(
    private readonly reports: SkewedReplicaRepository,
    private readonly http: HttpAdapterHost,
    private readonly clock: Clock,
    private readonly log: Log,
    metrics: Metrics,
    scheduler: Scheduler,
  ) {
    const help = "How far this machine's clock is ahead of the database's";
    const gauge = metrics.gauge('webhook_clock_skew_seconds', help);
    metrics.onScrape(() => gauge.set(Math.round(clock.skew()) / 1000));
    const loop = scheduler.every(INTERVAL_MS, 'clock skew', () => this.report());
    http.listen$.subscribe(() => loop.wake());
  }

  private async report(): Promise<void> {
    const server = this.http.httpAdapter.getHttpServer() as Server;
    const address = server.address() as AddressInfo | null;
    if (!address) return;
    const replica = `${hostname()}:${address.port}`;
    const seconds = Math.round(this.clock.skew() / 1000);
    const report = { replica, skew_seconds: seconds };

    const skewed = Math.abs(seconds) > (this.skewed ? SKEW_SECONDS.ends : SKEW_SECONDS.begins);
    if (skewed && !this.skewed) {
      this.log.warn(report, "this machine's clock differs from the database's");
    } else if (this.skewed && !skewed) {
      this.log.info({ replica }, "this machine's clock agrees with the database's again");
    }
    this.skewed = skewed;

    const { stored } = this;
    const at = this.clock.monotonic();
    if (!skewed) {
      if (stored) await this.reports.remove(replica);
      this.stored = undefined;
    } else if (stored?.seconds !== seconds || at - stored.at > RENEW_AFTER_MS) {
      await this.reports.save(report);
      this.stored = { seconds, at };
    }
  }
}
