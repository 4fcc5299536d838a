import { setTimeout as sleep } from 'node:timers/promises';
import { type BeforeApplicationShutdown, Injectable, type OnModuleDestroy } from '@nestjs/common';
import { Settings } from '../../platform/config/settings.js';
import { Database } from '../../platform/database/database.js';
import { Clock } from '../../platform/scheduling/clock.js';
import { type Loop, Scheduler } from '../../platform/scheduling/scheduler.js';
import { Vault } from '../endpoints/vault.js';
import { claimDeliveries, type Claimed, type Lane } from '../sql/claim-deliveries.js';
import type { Lease, Outcome } from '../sql/record-attempts.js';
import { surveyQueue } from '../sql/survey-queue.js';
import { Agenda, type Ask, FULL_WAIT } from './agenda.js';
import { Attempts } from './attempts.js';
import { Load, PATIENCE } from './load.js';
import { tryAgain } from './retry-policy.js';
import { Sender } from './sender.js';
import { Tidying } from './tidying.js';

/** How often the whole queue is looked at, for what other replicas and applications have written. */
const SURVEY_INTERVAL = 500;
/** What a lease has beyond `DELIVERY_TIMEOUT`, for the claim to arrive and the outcome to be recorded. */
const LEASE_MARGIN = 5000;
/** The wait after another replica held an endpoint's lane. */
const LOCK_WAIT = 10;
/** How long attempts that are under way may take once the process is stopping. */
const DRAIN_TIMEOUT = 8000;

/** Claims what is due, has it attempted, and records what came of it. Replicas share the work. */
@Injectable()
export class Dispatcher implements OnModuleDestroy, BeforeApplicationShutdown {
  private readonly loop: Loop;
  private readonly agenda = new Agenda();
  private readonly load = new Load();
  /** Those that wait to be recorded. */
  private readonly outcomes: Outcome[] = [];
  private surveyedAt = -Infinity;
  private waking = false;
  private stopping = false;

  constructor(
    private readonly database: Database,
    private readonly attempts: Attempts,
    private readonly sender: Sender,
    private readonly tidying: Tidying,
    private readonly vault: Vault,
    private readonly settings: Settings,
    private readonly clock: Clock,
    scheduler: Scheduler,
  ) {
    this.loop = scheduler.every(SURVEY_INTERVAL, 'dispatcher', () => this.step());
  }

  /** Says that deliveries which are due at `due` have been committed. */
  queued(endpoints: readonly number[], due: number): void {
    for (const endpoint of endpoints) this.agenda.add(endpoint, { due, delivery: 0 });
    this.loop.wake();
  }

  /** Has the whole queue looked at now. */
  survey(): void {
    this.surveyedAt = -Infinity;
    this.loop.wake();
  }

  onModuleDestroy(): void {
    this.stopping = true;
  }

  /** What cannot be recorded now is attempted again when its lease ends. */
  async beforeApplicationShutdown(): Promise<void> {
    const deadline = this.clock.now() + DRAIN_TIMEOUT;
    while (this.load.size + this.outcomes.length > 0) {
      const late = this.clock.now() > deadline;
      if (late) this.sender.interrupt();
      await sleep(10);
      await this.step().catch(() => late && this.outcomes.splice(0));
    }
  }

  private async step(): Promise<number> {
    const sinceSurvey = (): number => Math.abs(this.clock.now() - this.surveyedAt);
    if (!this.stopping && sinceSurvey() >= SURVEY_INTERVAL) await this.readQueue();

    // With half of the attempts being recorded while half are under way, neither side waits for the other.
    const half = Math.max(8, Math.ceil((this.outcomes.length + this.load.young()) / 2));
    const outcomes = this.outcomes.slice(0, half);
    for (const { endpoint, delivery, due } of outcomes) {
      if (due !== undefined) this.agenda.add(endpoint, { due, delivery });
      this.agenda.release(endpoint);
    }
    const room = this.stopping ? 0 : this.load.room();
    const asks = this.agenda.take(this.clock.now(), room, this.load.allowance);
    if (outcomes.length + asks.length > 0) await this.exchange(outcomes, asks);

    if (this.outcomes.length > 0) return 0;
    if (this.stopping) return SURVEY_INTERVAL;
    const turn = this.load.room() > 0 ? this.agenda.nextTurn() - this.clock.now() : PATIENCE;
    return Math.min(turn, SURVEY_INTERVAL - sinceSurvey());
  }

  private async readQueue(): Promise<void> {
    const now = (this.surveyedAt = this.clock.now());
    for (const head of await this.database.call(surveyQueue, now)) {
      if (head.enabled) this.agenda.add(head.endpoint, head);
      if (head.untidy) this.tidying.wake();
      for (const lease of head.expired ?? []) this.giveUp(lease, now);
    }
  }

  /** Ends the lease of a replica that has died or frozen, unless the outcome is about to be recorded. */
  private giveUp(lease: Lease, now: number): void {
    if (this.outcomes.some(({ delivery }) => delivery === lease.delivery)) return;
    const error = 'no outcome was recorded in time: the replica stopped, or lost the database';
    this.outcomes.push({
      ...lease,
      started: lease.until - this.leaseTime,
      error,
      ...tryAgain(now),
    });
  }

  private get leaseTime(): number {
    return this.settings.deliveryTimeout + LEASE_MARGIN;
  }

  /** If this throws, the outcomes stay for the next step, and the next survey finds the endpoints. */
  private async exchange(outcomes: Outcome[], asks: Ask[]): Promise<void> {
    const now = this.clock.now();
    const until = now + this.leaseTime;
    const rows = await this.database.call(
      claimDeliveries,
      outcomes.length > 0 ? JSON.stringify(outcomes) : null,
      JSON.stringify(asks),
      this.load.bytesLeft,
      this.vault.keyIds,
      now,
      until,
    );
    this.outcomes.splice(0, outcomes.length);

    let claimed: Claimed[] = [];
    for (const row of rows) {
      if (row.lane === null) {
        claimed.push(row);
        continue;
      }
      const { lane } = row;
      for (const delivery of claimed) this.launch(lane, delivery, until);
      if (lane.next) this.agenda.add(lane.endpoint, lane.next, this.nextAsk(lane));
      claimed = [];
    }
  }

  private nextAsk({ endpoint, held, paced_until }: Lane): number {
    const now = this.clock.now();
    if (held === 'rate') return Math.max(paced_until, now + LOCK_WAIT);
    if (held === 'lock') return now + LOCK_WAIT;
    if (held === 'concurrency') return now + (this.load.has(endpoint) ? FULL_WAIT : PATIENCE);
    return 0;
  }

  private launch(lane: Lane, claimed: Claimed, until: number): void {
    const flight = this.load.start(lane.endpoint, claimed.size);
    // The next statement goes out first, so that the database works while these are signed.
    setImmediate(async () => {
      this.outcomes.push(await this.attempts.make(lane, claimed, until));
      this.load.end(flight);
      this.wakeSoon();
    });
  }

  /** The answers of one turn of the event loop are recorded together. */
  private wakeSoon(): void {
    if (this.waking) return;
    this.waking = true;
    setImmediate(() => {
      this.waking = false;
      this.loop.wake();
    });
  }
}
