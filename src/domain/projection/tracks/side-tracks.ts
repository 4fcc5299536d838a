import { Injectable } from '@nestjs/common';
import type { SideTrack } from '../../../ingestion/event-rows.js';
import { MAX_CLAIM_EVENTS, WorkQueue } from '../../../ingestion/work-queue.js';
import { Database } from '../../../platform/database/database.js';
import { type Loop, Scheduler } from '../../../platform/scheduling/scheduler.js';
import { BatchSize } from './batch-size.js';
import { type Attempt, EventProjector } from './event-projector.js';
import { SECOND_TRY, SLOW_TRACK } from './limits.js';

/** The wait after a round in which nothing could be done doubles, from the first of these to the second. */
const MIN_WAIT_MS = 50;
const MAX_WAIT_MS = 1000;
const TABLE_WAIT_MS = 250;

/** Where one replica is in its round of a track's subjects. */
interface Round {
  loop: Loop;
  /** The last subject that has had its turn. */
  after: string;
  /** How many subjects the next batch takes. */
  width: number;
  /** Of the subjects whose batches have had to be made smaller. */
  sizes: Map<string, BatchSize>;
  progressed: boolean;
  waitMs: number;
}

/**
 * The background loops for events that have been set aside. On each track, the subjects take turns.
 * - `retry` has those that met a lock, threw or need an upgrade. It does light work, and hardly waits for a lock.
 * - `slow` has those with a backlog, and those that need heavy work.
 */
@Injectable()
export class SideTracks {
  private readonly rounds: Record<SideTrack, Round>;

  constructor(
    private readonly database: Database,
    private readonly queue: WorkQueue,
    private readonly projector: EventProjector,
    scheduler: Scheduler,
  ) {
    const roundOf = (track: SideTrack, caller = SECOND_TRY): Round => ({
      loop: scheduler.every(
        MAX_WAIT_MS,
        `projector's ${track} track`,
        () => this.step(track),
        caller,
      ),
      after: '',
      width: 1,
      sizes: new Map(),
      progressed: false,
      waitMs: MAX_WAIT_MS,
    });
    this.rounds = { retry: roundOf('retry'), slow: roundOf('slow', SLOW_TRACK) };
  }

  /** Call it when events have been set aside. */
  wake(): void {
    for (const round of Object.values(this.rounds)) {
      // They may be behind the subject whose turn it is, so this round must not be the last.
      round.progressed = true;
      round.loop.wake();
    }
  }

  /** Gives the wait until the next step. */
  private async step(track: SideTrack): Promise<number> {
    const round = this.rounds[track];
    const subjects = await this.queue.subjectsAside(track, round.after, round.width);
    const last = subjects.at(-1);
    if (last === undefined) return endRound(round);

    const size = (subjects.length === 1 && round.sizes.get(last)) || new BatchSize();
    const attempt = await this.projector.attempt(
      (sql, now) => this.queue.claimAside(sql, track, subjects, size.events, now),
      track === 'slow' ? 'heavy' : 'light',
    );
    const { events, failure } = attempt;
    if (attempt.leftOut) this.wake();
    if (track === 'retry' && failure?.why === 'slow' && subjects.length === 1) {
      await this.database.connection((sql) => this.queue.setAside(sql, 'slow', events));
      this.wake();
      return 0;
    }
    // Many subjects can wait for one cause, such as an upgrade or a shared invoice. They go together.
    const widens = !failure && events.length > 0 && !this.queue.isFull(events, size.events);
    if (widens) round.width = Math.min(round.width * 2, MAX_CLAIM_EVENTS);
    else if (failure || events.length > 0)
      round.width = Math.ceil(Math.min(subjects.length, events.length) / 2);
    const waitMs = failure?.why === 'table' ? TABLE_WAIT_MS : 0;
    if (failure && subjects.length > 1) return waitMs;

    // Those that found no room in the batch keep their turn.
    round.after = events.at(-1)?.subject ?? last;
    if (subjects.length === 1) resize(round, last, size, attempt);
    const [first, second] = events;
    if (!first || failure?.why === 'locked' || failure?.why === 'table') return waitMs;
    round.progressed = true;
    if (failure && !second) await this.projector.fail(first, failure.error);
    return 0;
  }
}

function resize(
  { sizes }: Round,
  subject: string,
  size: BatchSize,
  { events, failure }: Attempt,
): void {
  if (failure) size.shrinkBelow(events.length);
  else if (events.length > 0) size.grow();
  if (size.isLargest) sizes.delete(subject);
  else sizes.set(subject, size);
}

function endRound(round: Round): number {
  const wasEmpty = round.after === '';
  if (wasEmpty) round.sizes.clear();
  round.waitMs = round.progressed
    ? 0
    : Math.min(Math.max(round.waitMs * 2, MIN_WAIT_MS), MAX_WAIT_MS);
  round.after = '';
  round.progressed = false;
  return wasEmpty ? MAX_WAIT_MS : round.waitMs;
}
