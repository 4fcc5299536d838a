import { Injectable } from '@nestjs/common';
import { asCaller, INTAKE } from '../platform/database/caller.js';
import { Database } from '../platform/database/database.js';
import { DatabaseUnavailable } from '../platform/database/errors.js';
import type { Arrival } from './arrival.js';
import { appendEvents, packArrivals } from './sql/append-events.js';
import { WorkQueue } from './work-queue.js';

const MAX_BATCH_EVENTS = 500;
const MAX_BATCH_BYTES = 4 * 2 ** 20;
/** Small batches cost more per event, so a second commit runs beside the first only for this many. */
const MIN_EVENTS_FOR_SECOND_COMMIT = 24;
/** With this many waiting, a commit starts without waiting for the end of the event loop's turn. */
const EVENTS_TO_COMMIT_AT_ONCE = 32;

interface PendingAppend {
  arrival: Arrival;
  resolve(stored: boolean): void;
  reject(error: unknown): void;
}

/**
 * Appends events to the log, with group commit. An event is committed at once if no commit is running,
 * and those that arrive during a commit share the next one.
 */
@Injectable()
export class EventLog {
  private readonly waiting: PendingAppend[] = [];
  private runningCommits = 0;
  private scheduled = false;

  constructor(
    private readonly database: Database,
    private readonly workQueue: WorkQueue,
  ) {}

  /** Settles once the arrival is committed: true if its event was new, false if it was a duplicate. */
  append(arrival: Arrival): Promise<boolean> {
    return new Promise((resolve, reject) => {
      this.waiting.push({ arrival, resolve, reject });
      if (this.waiting.length === EVENTS_TO_COMMIT_AT_ONCE) this.commitWaiting();
      if (this.scheduled) return;
      this.scheduled = true;
      setImmediate(() => {
        this.scheduled = false;
        this.commitWaiting();
      });
    });
  }

  private commitWaiting(): void {
    while (
      this.runningCommits < 2 &&
      this.waiting.length >= (this.runningCommits ? MIN_EVENTS_FOR_SECOND_COMMIT : 1)
    ) {
      let count = 0;
      for (let bytes = 0; count < MAX_BATCH_EVENTS && bytes < MAX_BATCH_BYTES; count++) {
        const next = this.waiting[count];
        if (!next) break;
        bytes += next.arrival.body.length;
      }
      this.runningCommits++;
      void this.commit(this.waiting.splice(0, count)).then(() => {
        this.runningCommits--;
        this.commitWaiting();
      });
    }
  }

  private async commit(batch: PendingAppend[]): Promise<void> {
    try {
      const arrivals = batch.map(({ arrival }) => arrival);
      const [appended] = await asCaller(INTAKE, () =>
        this.database.call(appendEvents, ...packArrivals(arrivals)),
      );
      const stored = new Set(appended?.stored);
      batch.forEach(({ resolve }, index) => resolve(stored.has(index)));
      // The projector is woken a turn later, so that the senders get their answers first.
      const first = appended?.first_work;
      if (first) setImmediate(() => this.workQueue.announce(first));
    } catch (error) {
      if (error instanceof DatabaseUnavailable) {
        // The events behind this batch would fail too, so their senders are told now.
        for (const { reject } of [...batch, ...this.waiting.splice(0)]) reject(error);
      } else if (batch.length === 1) {
        batch[0]?.reject(error);
      } else {
        // One event may be the cause, so the batch is halved until that one fails alone.
        await this.commit(batch.slice(0, batch.length >> 1));
        await this.commit(batch.slice(batch.length >> 1));
      }
    }
  }
}
