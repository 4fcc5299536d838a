import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { Database } from '../platform/database/database.js';
import { Sql } from '../platform/database/sql.js';
import type { Instant } from '../platform/values/instant.js';
import type { Reading } from '../providers/reading.js';
import { WorkEntity } from './entities.js';
import type { Outcome, SideTrack, WorkItem } from './event-rows.js';
import { claimAgain, claimAside, claimWork, MAX_CLAIM_BYTES } from './sql/claim-work.js';
import { countWork, type WorkCount } from './sql/count-work.js';
import { finishWork } from './sql/finish-work.js';
import { hasWork, lastWorkAbout } from './sql/has-work.js';
import { type OldestWork, oldestWork } from './sql/oldest-work.js';
import { requeueEvents } from './sql/requeue-events.js';
import { setAside, subjectsAside } from './sql/set-aside.js';

export const MAX_CLAIM_EVENTS = 500;
const PROJECTION_TIMEOUT_MS = 20_000;
const CATCH_UP_TIMEOUT_MS = 2000;
const MAX_POLL_INTERVAL_MS = 50;

/** A range of the log, by `seq`. Both ends are included. */
export interface SeqRange {
  first: string;
  last: string;
}

/** The events that wait for the projector. An event is either here or in `outcomes`. */
@Injectable()
export class WorkQueue {
  private readonly listeners: ((seq: number) => void)[] = [];

  constructor(private readonly database: Database) {}

  /** Calls `listener` with the lowest `seq` whenever this replica has committed work. */
  onAdded(listener: (seq: number) => void): void {
    this.listeners.push(listener);
  }

  announce(seq: string): void {
    for (const listener of this.listeners) listener(Number(seq));
  }

  /** Locks a batch of the oldest events that are not set aside, until the transaction ends. */
  claim(sql: Sql, first: string, atMost: number, now: Instant): Promise<WorkItem[]> {
    return sql.call(claimWork, first, atMost, now);
  }

  /** Locks those of `events` that still wait, and that no other replica has taken. */
  claimAgain(sql: Sql, events: readonly { seq: string }[], now: Instant): Promise<WorkItem[]> {
    return sql.call(
      claimAgain,
      events.map(({ seq }) => seq),
      now,
    );
  }

  claimAside(
    sql: Sql,
    track: SideTrack,
    subjects: string[],
    atMost: number,
    now: Instant,
  ): Promise<WorkItem[]> {
    return sql.call(claimAside, track, subjects, atMost, now);
  }

  /** Whether a claim stopped at one of its limits, so that more events may wait. */
  isFull(batch: readonly WorkItem[], atMost: number): boolean {
    const bytes = batch.reduce((total, { size }) => total + size, 0);
    return batch.length === atMost || bytes >= MAX_CLAIM_BYTES;
  }

  /** Moves `events`, and the later ones of their subjects, to a side track. */
  async setAside(sql: Sql, track: SideTrack, events: readonly WorkItem[]): Promise<void> {
    const subjects = new Set(events.map(({ subject }) => subject));
    const first = Math.min(...events.map(({ seq }) => Number(seq)));
    await sql.call(setAside, track, [...subjects], String(first));
  }

  async subjectsAside(track: SideTrack, after: string, atMost: number): Promise<string[]> {
    return (await this.database.call(subjectsAside, track, after, atMost)).map(({ name }) => name);
  }

  /** Takes events off the queue, and stores what became of them. */
  async finish(sql: Sql, outcomes: readonly Outcome[], now: string): Promise<void> {
    await sql.call(finishWork, JSON.stringify(outcomes), now);
  }

  /** Counts a failed try. The event is not claimed again before `retryAt`. */
  async postpone(seq: string, retryAt: Instant, details: string): Promise<void> {
    await this.database.withRepository(WorkEntity, (work) =>
      work
        .createQueryBuilder()
        .update()
        .set({
          retry_at: retryAt,
          tries: () => 'tries + 1',
          details: () => 'coalesce(details, :details)',
        })
        .where({ seq })
        .setParameters({ details })
        .execute(),
    );
  }

  /** Puts events back with a new reading each. Call `announce` once that has been committed. */
  async requeue(
    sql: Sql,
    readings: readonly (Reading & { seq: string })[],
    notify: boolean,
  ): Promise<void> {
    if (readings.length > 0) await sql.call(requeueEvents, JSON.stringify(readings), notify);
  }

  oldest(): Promise<OldestWork[]> {
    return this.database.call(oldestWork);
  }

  count(sql: Sql): Promise<WorkCount[]> {
    return sql.call(countWork);
  }

  /**
   * Waits until some replica has projected a range, or until a timeout. Bulk work does this between
   * its steps, so that it builds no backlog for live events to wait behind.
   */
  async untilProjected({ first, last }: SeqRange): Promise<void> {
    await pollWhile(PROJECTION_TIMEOUT_MS, async () => {
      const [row] = await this.database.call(hasWork, first, last);
      return row?.waiting;
    });
  }

  /** Waits a short while for the events that are queued by now about a resource or an order with this id. */
  async untilCaughtUp(id: string): Promise<void> {
    const lastUpTo = async (seq: string | null): Promise<string | null | undefined> =>
      (await this.database.call(lastWorkAbout, id, seq))[0]?.last_seq;
    const last = await lastUpTo(null);
    if (last) await pollWhile(CATCH_UP_TIMEOUT_MS, () => lastUpTo(last));
  }
}

async function pollWhile(timeoutMs: number, isWaiting: () => Promise<unknown>): Promise<void> {
  const deadline = performance.now() + timeoutMs;
  for (let pause = 8; performance.now() < deadline; pause *= 2) {
    await sleep(Math.min(pause, MAX_POLL_INTERVAL_MS));
    if (!(await isWaiting())) return;
  }
}
