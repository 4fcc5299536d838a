import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { LARGE_FACTS_BYTES, type SideTrack, type WorkItem } from '../../../ingestion/event-rows.js';
import { WorkQueue } from '../../../ingestion/work-queue.js';
import { asCaller } from '../../../platform/database/caller.js';
import { Database } from '../../../platform/database/database.js';
import { type Loop, Scheduler } from '../../../platform/scheduling/scheduler.js';
import { halvesOf } from '../../../platform/values/halves.js';
import { TooHeavy } from '../effort.js';
import { BatchSize } from './batch-size.js';
import { type Attempt, type Claim, EventProjector } from './event-projector.js';
import { MAIN_TRACK, SECOND_TRY } from './limits.js';
import { SideTracks } from './side-tracks.js';

/** How often the queue is read from its start, for what other replicas left behind. */
const FULL_SCAN_INTERVAL_MS = 500;
/** After a batch the projector pauses, so that the next batch is larger and costs less per event. */
const PAUSE_PER_EVENT_MS = 3;
const MAX_PAUSE_MS = 40;
const MIN_BATCH_EVENTS = 32;
/** A subject with more than this share of a batch, and this many events, has a backlog. */
const BACKLOG_SHARE = 0.25;
const BACKLOG_EVENTS = 25;

/**
 * The background loop that projects events in the order of arrival. Replicas share the work. It never waits
 * long for one subject: the events of one that is locked, slow or far behind go to a side track.
 */
@Injectable()
export class MainTrack {
  private readonly loop: Loop;
  private readonly size = new BatchSize(MIN_BATCH_EVENTS);
  /** The lowest `seq` known to wait. Starting there skips the dead rows that finished work leaves. */
  private lowestWaiting = Infinity;
  private scannedAt = -Infinity;

  constructor(
    private readonly database: Database,
    private readonly queue: WorkQueue,
    private readonly projector: EventProjector,
    private readonly sideTracks: SideTracks,
    scheduler: Scheduler,
  ) {
    this.loop = scheduler.every(FULL_SCAN_INTERVAL_MS, 'projector', () => this.step(), MAIN_TRACK);
    queue.onAdded((seq) => this.wake(seq));
  }

  private wake(seq: number): void {
    this.lowestWaiting = Math.min(this.lowestWaiting, seq);
    this.loop.wake();
  }

  private async step(): Promise<void> {
    const startedAt = performance.now();
    const fullScan =
      this.lowestWaiting === Infinity || startedAt - this.scannedAt > FULL_SCAN_INTERVAL_MS;
    if (fullScan) this.scannedAt = startedAt;
    const first = String(fullScan ? 0 : this.lowestWaiting);
    this.lowestWaiting = Infinity;

    const atMost = this.size.events;
    let claimed: WorkItem[] = [];
    const attempt = await this.projector.attempt(async (sql, now) => {
      claimed = await this.queue.claim(sql, first, atMost, now);
      const aside = byTrack(claimed);
      for (const [track, events] of aside) if (track) await this.queue.setAside(sql, track, events);
      return aside.get(null) ?? [];
    }, 'lightest');

    const { events, failure } = attempt;
    if (failure?.why === 'slow' && events.length > MIN_BATCH_EVENTS)
      this.size.shrinkBelow(events.length);
    else this.size.grow();
    if (failure) await this.isolate(attempt);

    if (failure || attempt.leftOut || events.length < claimed.length) {
      this.sideTracks.wake();
      // A transaction that rolled back has set nothing aside, so the next one looks at those events again.
      this.wake(Number(claimed[0]?.seq));
    } else if (this.queue.isFull(claimed, atMost)) this.wake(Number(claimed.at(-1)?.seq) + 1);
    else if (claimed.length > 0)
      await sleep(Math.min(claimed.length * PAUSE_PER_EVENT_MS, MAX_PAUSE_MS));
  }

  /**
   * Sets aside the causes of a failure, and projects the rest. Unknown causes are found by halving. A locked
   * table is no subject's fault, but it may be one that projection does not need: `othersPass` then.
   */
  private async isolate({ events, failure }: Attempt, othersPass = false): Promise<void> {
    const subjects = Map.groupBy(events, ({ subject }) => subject);
    const byTable = failure?.why === 'table' && !othersPass;
    if (!failure || (byTable && subjects.size === 1)) return;
    const culprits = subjects.size === 1 ? events : failure.culprits;
    // A timeout may have been bad luck, so that gets a second try before it waits behind heavy work.
    const track = failure.error instanceof TooHeavy ? 'slow' : 'retry';
    if (culprits.length > 0)
      await this.database.connection((sql) => this.queue.setAside(sql, track, culprits));
    for (const { subject } of culprits) subjects.delete(subject);

    const rest = [...subjects.values()];
    const parts = culprits.length > 0 ? [rest] : halvesOf(rest);
    const attempts: Attempt[] = [];
    for (const part of parts.map((some) => some.flat()).filter(({ length }) => length > 0)) {
      const claim: Claim = (sql, now) => this.queue.claimAgain(sql, part, now);
      attempts.push(await asCaller(SECOND_TRY, () => this.projector.attempt(claim, 'lightest')));
    }
    const anyPassed = attempts.some((attempt) => !attempt.failure && attempt.events.length > 0);
    if (byTable && !anyPassed) return;
    for (const attempt of attempts) await this.isolate(attempt, othersPass || byTable);
  }
}

/** An event follows the others of its subject. A subject with a backlog or a large event goes to the slow track. */
function byTrack(events: readonly WorkItem[]): Map<SideTrack | null, WorkItem[]> {
  const backlog = Math.max(events.length * BACKLOG_SHARE, BACKLOG_EVENTS);
  const counts = new Map<string, number>();
  const slow = new Set<string>();
  for (const { subject, facts } of events) {
    const count = (counts.get(subject) ?? 0) + 1;
    counts.set(subject, count);
    if (count > backlog || (facts?.length ?? 0) > LARGE_FACTS_BYTES) slow.add(subject);
  }
  return Map.groupBy(events, ({ subject, track }) => track ?? (slow.has(subject) ? 'slow' : null));
}
