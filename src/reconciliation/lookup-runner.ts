import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { Sources } from '../ingestion/sources/sources.js';
import { Log } from '../platform/logging/log.js';
import { Clock } from '../platform/scheduling/clock.js';
import { type Loop, Scheduler } from '../platform/scheduling/scheduler.js';
import { describeError } from './describe-error.js';
import { LookupWorker } from './lookup-worker.js';
import { type LookupSource, supportsLookups, type Lookup } from './lookup.js';
import { LookupRepository } from './lookup.repository.js';
import { LEASE_MS, ProviderClient } from './provider-client.js';
import { SweepService } from './sweeps/sweep.service.js';

const POLL_INTERVAL_MS = 1000;
/** With no source to look up, the loop has nothing to poll for. */
const IDLE_INTERVAL_MS = 86_400_000;
const MIN_CONCURRENCY = 2;
const MAX_CONCURRENCY = 16;

/**
 * Each source has its own limit on concurrent lookups, so a provider that hangs blocks no other.
 */
interface SourcePool {
  source: LookupSource;
  concurrency: number;
  running: Set<Promise<void>>;
}

/** Claims the lookups that are due, and passes each to the worker. */
@Injectable()
export class LookupRunner implements OnModuleDestroy {
  private readonly pools = new Map<string, SourcePool>();
  private readonly loop: Loop;
  private started = false;
  private stopped = false;

  constructor(
    private readonly lookups: LookupRepository,
    private readonly worker: LookupWorker,
    private readonly client: ProviderClient,
    private readonly sweeps: SweepService,
    private readonly clock: Clock,
    private readonly log: Log,
    sources: Sources,
    scheduler: Scheduler,
  ) {
    for (const source of [...sources.values()].filter(supportsLookups)) {
      // Running one second's worth of requests at once is enough to reach the rate limit. More
      // would reserve slots further ahead, and an urgent lookup would have to wait behind them.
      const perSecond = Math.ceil(source.provider.api.requestsPerSecond(source.mode));
      const concurrency = Math.min(Math.max(perSecond, MIN_CONCURRENCY), MAX_CONCURRENCY);
      this.pools.set(source.name, { source, concurrency, running: new Set() });
    }
    this.loop = scheduler.every(POLL_INTERVAL_MS, 'lookups', () => this.step());
  }

  /** Polls at once. Call it after queueing lookups. */
  wake(): void {
    this.loop.wake();
  }

  /** Interrupts the running lookups. They become due at once, so another replica can take them. */
  async onModuleDestroy(): Promise<void> {
    this.stopped = true;
    this.client.stop();
    await this.loop.stop();
    await Promise.all([...this.pools.values()].flatMap(({ running }) => [...running]));
  }

  private async step(): Promise<number | void> {
    try {
      if (!this.started) await this.sweeps.startAll();
      this.started = true;
    } catch (error) {
      // One locked row can keep the sweeps from starting, and the other lookups must not wait for that.
      await this.claim();
      throw error;
    }
    return this.claim();
  }

  private async claim(): Promise<number | void> {
    if (this.stopped || this.pools.size === 0) return IDLE_INTERVAL_MS;

    const free = [...this.pools.values()]
      .map(({ source, concurrency, running }) => ({
        source: source.name,
        free: concurrency - running.size,
      }))
      .filter((pool) => pool.free > 0);
    const now = this.clock.now();
    for (const lookup of await this.lookups.claim(free, now, now + LEASE_MS)) {
      this.start(this.pools.get(lookup.source) as SourcePool, lookup);
    }
  }

  private start({ source, running }: SourcePool, lookup: Lookup): void {
    const work = this.worker
      .work(source, lookup)
      .catch((error: unknown) => {
        const fields = { source: source.name, ...describeError(error, source) };
        this.log.error(fields, 'a lookup was not recorded, and will be tried again');
      })
      .finally(() => {
        running.delete(work);
        this.wake();
      });
    running.add(work);
  }
}
