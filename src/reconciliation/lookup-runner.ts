import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { Sources } from '../ingestion/sources/sources.js';
import { Database } from '../platform/database/database.js';
import { Log, stackOf } from '../platform/logging/log.js';
import { Clock } from '../platform/scheduling/clock.js';
import { type Loop, Scheduler } from '../platform/scheduling/scheduler.js';
import { messageOf } from '../platform/values/refusal.js';
import { LookupWorker } from './lookup-worker.js';
import { type AskableSource, isAskable, type Lookup } from './lookup.js';
import { LEASE, ProviderCalls } from './provider-calls.js';
import { claimLookups } from './sql/claim-lookups.js';
import { Sweeps } from './sweeps.js';

const POLL_INTERVAL = 1000;
const DAY = 86_400_000;

/** Each source has room of its own, so that a provider that hangs holds up no other. */
interface Lane {
  source: AskableSource;
  room: number;
  running: Set<Promise<void>>;
}

/** Claims the lookups that are due, and has them worked on. Replicas share the queue. */
@Injectable()
export class LookupRunner implements OnModuleDestroy {
  private readonly lanes = new Map<string, Lane>();
  private readonly loop: Loop;
  private started = false;
  private stopped = false;

  constructor(
    private readonly database: Database,
    private readonly worker: LookupWorker,
    private readonly calls: ProviderCalls,
    private readonly sweeps: Sweeps,
    private readonly clock: Clock,
    private readonly log: Log,
    sources: Sources,
    scheduler: Scheduler,
  ) {
    for (const source of [...sources.values()].filter(isAskable)) {
      // A second's worth of calls keeps the rate up, and an urgent lookup waits no longer than that.
      const perSecond = Math.ceil(source.provider.api.requestsPerSecond(source.mode));
      const room = Math.min(Math.max(perSecond, 2), 16);
      this.lanes.set(source.name, { source, room, running: new Set() });
    }
    this.loop = scheduler.every(POLL_INTERVAL, 'lookups', () => this.step());
  }

  /** Says that lookups have been queued. */
  wake(): void {
    this.loop.wake();
  }

  /** What was under way is due again at once, for another replica. */
  async onModuleDestroy(): Promise<void> {
    this.stopped = true;
    this.calls.stop();
    await this.loop.stop();
    await Promise.all([...this.lanes.values()].flatMap(({ running }) => [...running]));
  }

  private async step(): Promise<number | void> {
    if (!this.started) await this.sweeps.startAll();
    this.started = true;
    if (this.stopped || this.lanes.size === 0) return DAY;

    const free = [...this.lanes.values()]
      .map(({ source, room, running }) => ({ source: source.name, free: room - running.size }))
      .filter((lane) => lane.free > 0);
    const now = this.clock.now();
    const times = [new Date(now), new Date(now + LEASE)] as const;
    for (const lookup of await this.database.call(claimLookups, JSON.stringify(free), ...times)) {
      this.start(this.lanes.get(lookup.source) as Lane, lookup);
    }
  }

  private start({ source, running }: Lane, lookup: Lookup): void {
    const work = this.worker
      .work(source, lookup)
      .catch((error: unknown) => {
        const fields = { source: source.name, details: messageOf(error), stack: stackOf(error) };
        this.log.error(fields, 'a lookup was not recorded, and will be tried again');
      })
      .finally(() => {
        running.delete(work);
        this.wake();
      });
    running.add(work);
  }
}
