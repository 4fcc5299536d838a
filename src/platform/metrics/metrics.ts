import { Injectable } from '@nestjs/common';
import { Counter, Gauge, Histogram, Registry } from 'prom-client';

const BUCKETS_IN_SECONDS = [
  0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 15, 60, 300,
];

/** Label values come from the settings or a fixed list, never from a sender. */
@Injectable()
export class Metrics {
  readonly registry = new Registry();
  private readonly collectors: (() => Promise<void> | void)[] = [];

  constructor() {
    const memory = this.gauge('process_resident_memory_bytes', 'Resident memory');
    const cpu = this.counter('process_cpu_seconds_total', 'User and system CPU time');
    this.onScrape(() => {
      const { user, system } = process.cpuUsage();
      memory.set(process.memoryUsage.rss());
      cpu.reset();
      cpu.inc((user + system) / 1e6);
    });
  }

  counter(name: string, help: string, labelNames: string[] = []): Counter {
    return new Counter({ name, help, labelNames, registers: [this.registry] });
  }

  gauge(name: string, help: string, labelNames: string[] = []): Gauge {
    return new Gauge({ name, help, labelNames, registers: [this.registry] });
  }

  seconds(name: string, help: string): Histogram {
    return new Histogram({ name, help, buckets: BUCKETS_IN_SECONDS, registers: [this.registry] });
  }

  /** If `collect` fails, its gauges keep their last values and the scrape goes on. */
  onScrape(collect: () => Promise<void> | void): void {
    this.collectors.push(collect);
  }

  async scrape(): Promise<string> {
    await Promise.allSettled(this.collectors.map(async (collect) => collect()));
    return this.registry.metrics();
  }
}
