import { setTimeout as sleep } from 'node:timers/promises';
import { type BeforeApplicationShutdown, Injectable, type OnModuleDestroy } from '@nestjs/common';
import { Settings } from '../../platform/config/settings.js';
import { Database } from '../../platform/database/database.js';
import { Clock } from '../../platform/scheduling/clock.js';
import { type Loop, Scheduler } from '../../platform/scheduling/scheduler.js';
import { EndpointCipher } from '../endpoints/endpoint-cipher.js';
import { claimDeliveries, type ClaimedDelivery, type LaneState } from '../sql/claim-deliveries.js';
import type { Lease, AttemptRecord } from '../sql/record-attempts.js';
import { readQueueHeads } from '../sql/read-queue-heads.js';
import { ClaimSchedule, type ClaimRequest, AT_CAPACITY_WAIT_MS } from './claim-schedule.js';
import { AttemptRunner } from './attempt-runner.js';
import { InFlightAttempts, SLOW_ATTEMPT_MS } from './in-flight-attempts.js';
import { retryAt } from './retry-policy.js';
import { Sender } from './sender.js';
import { QueueMaintenance } from './queue-maintenance.js';

/** How often the whole queue is looked at, for what other replicas and applications have written. */
const POLL_INTERVAL_MS = 500;
/** What a lease has beyond `DELIVERY_TIMEOUT`, for the claim to arrive and the outcome to be recorded. */
const LEASE_MARGIN_MS = 5000;
/** The wait after another replica held an endpoint's lane. */
const LOCK_WAIT_MS = 10;
/** How long attempts that are under way may take once the process is stopping. */
const DRAIN_TIMEOUT_MS = 8000;

/** Claims what is due, has it attempted, and records what came of it. Replicas share the work. */
@Injectable()
export class Dispatcher implements OnModuleDestroy, BeforeApplicationShutdown {
  private readonly loop: Loop;
  private readonly schedule = new ClaimSchedule();
  private readonly inFlight = new InFlightAttempts();
  /** Those that wait to be recorded. */
  private readonly records: AttemptRecord[] = [];
  private polledAt = -Infinity;
  private wakePending = false;
  private stopping = false;

  constructor(
    private readonly database: Database,
    private readonly runner: AttemptRunner,
    private readonly sender: Sender,
    private readonly maintenance: QueueMaintenance,
    private readonly cipher: EndpointCipher,
    private readonly settings: Settings,
    private readonly clock: Clock,
    scheduler: Scheduler,
  ) {
    this.loop = scheduler.every(POLL_INTERVAL_MS, 'dispatcher', () => this.step());
  }

  /** Says that deliveries which are due at `due` have been committed. */
  queued(endpoints: readonly number[], due: number): void {
    for (const endpoint of endpoints) this.schedule.add(endpoint, { due, delivery: 0 });
    this.loop.wake();
  }

  /** Has the whole queue looked at now. */
  pollNow(): void {
    this.polledAt = -Infinity;
    this.loop.wake();
  }

  onModuleDestroy(): void {
    this.stopping = true;
  }

  /** What cannot be recorded now is attempted again when its lease ends. */
  async beforeApplicationShutdown(): Promise<void> {
    const deadline = this.clock.now() + DRAIN_TIMEOUT_MS;
    while (this.inFlight.size + this.records.length > 0) {
      const late = this.clock.now() > deadline;
      if (late) this.sender.interrupt();
      await sleep(10);
      await this.step().catch(() => late && this.records.splice(0));
    }
  }

  private async step(): Promise<number> {
    const sincePoll = (): number => Math.abs(this.clock.now() - this.polledAt);
    if (!this.stopping && sincePoll() >= POLL_INTERVAL_MS) await this.poll();

    // With half of the attempts being recorded while half are under way, neither side waits for the other.
    const half = Math.max(8, Math.ceil((this.records.length + this.inFlight.countRecent()) / 2));
    const records = this.records.slice(0, half);
    for (const { endpoint, delivery, due } of records) {
      if (due !== undefined) this.schedule.add(endpoint, { due, delivery });
      this.schedule.release(endpoint);
    }
    const freeSlots = this.stopping ? 0 : this.inFlight.freeSlots();
    const requests = this.schedule.take(this.clock.now(), freeSlots, this.inFlight.capacityOf);
    if (records.length + requests.length > 0) await this.recordAndClaim(records, requests);

    if (this.records.length > 0) return 0;
    if (this.stopping) return POLL_INTERVAL_MS;
    const wait =
      this.inFlight.freeSlots() > 0
        ? this.schedule.nextReadyAt() - this.clock.now()
        : SLOW_ATTEMPT_MS;
    return Math.min(wait, POLL_INTERVAL_MS - sincePoll());
  }

  private async poll(): Promise<void> {
    const now = (this.polledAt = this.clock.now());
    for (const head of await this.database.call(readQueueHeads, now)) {
      if (head.enabled) this.schedule.add(head.endpoint, head);
      if (head.needs_maintenance) this.maintenance.wake();
      for (const lease of head.expired ?? []) this.expireLease(lease, now);
    }
  }

  /** Ends the lease of a replica that has died or frozen, unless the outcome is about to be recorded. */
  private expireLease(lease: Lease, now: number): void {
    if (this.records.some(({ delivery }) => delivery === lease.delivery)) return;
    const error = 'no outcome was recorded in time: the replica stopped, or lost the database';
    this.records.push({
      ...lease,
      started: lease.until - this.leaseMs,
      error,
      ...retryAt(now),
    });
  }

  private get leaseMs(): number {
    return this.settings.deliveryTimeout + LEASE_MARGIN_MS;
  }

  /** If this throws, the outcomes stay for the next step, and the next survey finds the endpoints. */
  private async recordAndClaim(records: AttemptRecord[], requests: ClaimRequest[]): Promise<void> {
    const now = this.clock.now();
    const until = now + this.leaseMs;
    const rows = await this.database.call(
      claimDeliveries,
      records.length > 0 ? JSON.stringify(records) : null,
      JSON.stringify(requests),
      this.inFlight.bytesLeft,
      this.cipher.keyIds,
      now,
      until,
    );
    this.records.splice(0, records.length);

    let claimed: ClaimedDelivery[] = [];
    for (const row of rows) {
      if (row.lane === null) {
        claimed.push(row);
        continue;
      }
      const { lane } = row;
      for (const delivery of claimed) this.launch(lane, delivery, until);
      if (lane.next) this.schedule.add(lane.endpoint, lane.next, this.nextClaimAt(lane));
      claimed = [];
    }
  }

  private nextClaimAt({ endpoint, limited_by, paced_until }: LaneState): number {
    const now = this.clock.now();
    if (limited_by === 'rate') return Math.max(paced_until, now + LOCK_WAIT_MS);
    if (limited_by === 'lock') return now + LOCK_WAIT_MS;
    if (limited_by === 'concurrency')
      return now + (this.inFlight.has(endpoint) ? AT_CAPACITY_WAIT_MS : SLOW_ATTEMPT_MS);
    return 0;
  }

  private launch(lane: LaneState, claimed: ClaimedDelivery, until: number): void {
    const slot = this.inFlight.start(lane.endpoint, claimed.size);
    // The next statement goes out first, so that the database works while these are signed.
    setImmediate(async () => {
      this.records.push(await this.runner.run(lane, claimed, until));
      this.inFlight.end(slot);
      this.wakeSoon();
    });
  }

  /** The answers of one turn of the event loop are recorded together. */
  private wakeSoon(): void {
    if (this.wakePending) return;
    this.wakePending = true;
    setImmediate(() => {
      this.wakePending = false;
      this.loop.wake();
    });
  }
}
