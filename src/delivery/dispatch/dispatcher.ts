import { setTimeout as sleep } from 'node:timers/promises';
import { type BeforeApplicationShutdown, Injectable, type OnModuleDestroy } from '@nestjs/common';
import { DELIVERY } from '../../platform/database/caller.js';
import { Database } from '../../platform/database/database.js';
import { Log, stackOf } from '../../platform/logging/log.js';
import { Clock } from '../../platform/scheduling/clock.js';
import { type Loop, Scheduler } from '../../platform/scheduling/scheduler.js';
import { messageOf } from '../../platform/values/refusal.js';
import { EndpointCipher } from '../endpoints/endpoint-cipher.js';
import { claimDeliveries, type ClaimedDelivery, type LaneState } from '../sql/claim-deliveries.js';
import { readQueueHeads } from '../sql/read-queue-heads.js';
import type { Lease, AttemptRecord } from '../sql/record-attempts.js';
import { AttemptRunner } from './attempt-runner.js';
import { ClaimSchedule, type ClaimRequest, AT_CAPACITY_WAIT_MS } from './claim-schedule.js';
import { InFlightAttempts, SLOW_ATTEMPT_MS } from './in-flight-attempts.js';
import { LeaseExpiry } from './lease-expiry.js';
import { QueueMaintenance } from './queue-maintenance.js';
import { retryAt } from './retry-policy.js';
import { Sender } from './sender.js';

/** How often the queue is polled for deliveries that other replicas or applications wrote. */
const POLL_INTERVAL_MS = 500;
/** How long to wait after another transaction had an endpoint's lane locked. */
const LOCK_WAIT_MS = 10;
/** How long attempts in flight may still take once the process is shutting down. */
const DRAIN_TIMEOUT_MS = 8000;
/** The delay after an internal error, so that a bug which recurs does not retry in a tight loop. */
const INTERNAL_ERROR_DELAY_MS = 30_000;

/**
 * Claims due deliveries, starts their attempts, and records the results. Every replica runs one,
 * and leases keep two of them from sending the same delivery at once.
 */
@Injectable()
export class Dispatcher implements OnModuleDestroy, BeforeApplicationShutdown {
  private readonly loop: Loop;
  private readonly schedule = new ClaimSchedule();
  private readonly inFlight = new InFlightAttempts();
  /** Finished attempts that are not stored yet. */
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
    private readonly leases: LeaseExpiry,
    private readonly clock: Clock,
    private readonly log: Log,
    scheduler: Scheduler,
  ) {
    this.loop = scheduler.every(POLL_INTERVAL_MS, 'dispatcher', () => this.step(), DELIVERY);
    // The schedule's waits are by the old time. The next poll fills it again.
    clock.onJump(() => this.schedule.clear());
  }

  /** Call this after committing deliveries, so that they are claimed without waiting for a poll. */
  queued(endpoints: readonly number[], due: number): void {
    for (const endpoint of endpoints) this.schedule.add(endpoint, { due, delivery: 0 });
    this.loop.wake();
  }

  /** Polls the queue without waiting for the interval. */
  pollNow(): void {
    this.polledAt = -Infinity;
    this.loop.wake();
  }

  onModuleDestroy(): void {
    this.stopping = true;
  }

  /**
   * Waits for attempts in flight. One that cannot be recorded is repeated when its lease expires.
   */
  async beforeApplicationShutdown(): Promise<void> {
    const deadline = this.clock.monotonic() + DRAIN_TIMEOUT_MS;
    while (this.inFlight.size + this.records.length > 0) {
      const late = this.clock.monotonic() > deadline;
      if (late) this.sender.interrupt();
      await sleep(10);
      await this.step().catch(() => late && this.records.splice(0));
    }
  }

  /** One round of the loop. Returns the milliseconds until the next. */
  private async step(): Promise<number> {
    const sincePoll = (): number => this.clock.monotonic() - this.polledAt;
    if (!this.stopping && sincePoll() >= POLL_INTERVAL_MS) await this.poll();

    // Record only half of the current attempts per statement. The other half is then being sent
    // while the database works, so neither the database nor this process sits idle.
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
    this.polledAt = this.clock.monotonic();
    const heads = await this.database.call(readQueueHeads, this.clock.now());
    for (const head of heads) {
      if (head.enabled) this.schedule.add(head.endpoint, head);
      if (head.needs_maintenance) this.maintenance.wake();
    }
    const lost = await this.leases.lostAmong(heads.flatMap(({ suspects }) => suspects ?? []));
    for (const lease of lost) this.expireLease(lease, this.clock.now());
  }

  /**
   * Records the attempt of an expired lease as lost, because its replica has died or frozen. If
   * this replica has the real result and is about to store it, that result is kept.
   */
  private expireLease(lease: Lease, now: number): void {
    if (this.records.some(({ delivery }) => delivery === lease.delivery)) return;
    const error = 'no outcome was recorded in time: the replica stopped, or lost the database';
    this.records.push({
      ...lease,
      started: Math.min(lease.until, now) - this.leases.leaseMs,
      error,
      ...retryAt(now),
    });
  }

  /**
   * If this throws, the records stay for the next step, and the next poll finds the endpoints
   * again.
   */
  private async recordAndClaim(records: AttemptRecord[], requests: ClaimRequest[]): Promise<void> {
    const now = this.clock.now();
    const until = now + this.leases.leaseMs;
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
    // Deferring lets the next statement go out first, so the database works while this is signed.
    setImmediate(() => {
      void this.runner
        .run(lane, claimed, until)
        .catch((error: unknown) => this.reportInternalError(error, lane, claimed, until))
        .then((record) => {
          this.records.push(record);
          this.inFlight.end(slot);
          this.wakeSoon();
        });
    });
  }

  /**
   * Logs an attempt that threw, and returns the record that ends its lease. The fault is Tangguh's, so
   * it does not count against the endpoint or the retry schedule.
   */
  private reportInternalError(
    error: unknown,
    lane: LaneState,
    claimed: ClaimedDelivery,
    until: number,
  ): AttemptRecord {
    const { delivery, attempt, created, event_id } = claimed;
    const fields = {
      endpoint_id: lane.id,
      delivery_id: String(delivery),
      event_id,
      delivery_attempt: attempt,
      details: messageOf(error),
      stack: stackOf(error),
    };
    this.log.error(fields, 'attempt failed unexpectedly and will be retried');
    this.runner.countInternalError();
    return {
      endpoint: lane.endpoint,
      delivery,
      attempt,
      until,
      created,
      started: until - this.leases.leaseMs,
      error: "internal error: see Tangguh's log",
      ...retryAt(this.clock.now() + INTERNAL_ERROR_DELAY_MS),
    };
  }

  /** Wakes the loop once per turn of the event loop, so that its results are recorded together. */
  private wakeSoon(): void {
    if (this.wakePending) return;
    this.wakePending = true;
    setImmediate(() => {
      this.wakePending = false;
      this.loop.wake();
    });
  }
}
