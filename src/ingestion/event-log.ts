import { Injectable } from '@nestjs/common';
import { Database } from '../platform/database/database.js';
import { DatabaseUnavailable } from '../platform/database/errors.js';
import type { Arrival } from './arrival.js';
import { appendEvents, packArrivals } from './sql/append-events.js';
import { WorkQueue } from './work-queue.js';

const MAX_EVENTS = 500;
const MAX_BYTES = 4 * 2 ** 20;
/** While a commit is under way, a second starts only for this many: few at a time cost more each. */
const WORTH_A_SECOND_COMMIT = 24;
const WORTH_SENDING_AT_ONCE = 32;

interface Waiting {
  arrival: Arrival;
  resolve(stored: boolean): void;
  reject(error: unknown): void;
}

/**
 * The way into the append-only log. Group commit needs no timer: an event goes at once when the log
 * is idle, and those that come meanwhile share the next commit.
 */
@Injectable()
export class EventLog {
  private readonly waiting: Waiting[] = [];
  private commits = 0;
  private scheduled = false;

  constructor(
    private readonly database: Database,
    private readonly workQueue: WorkQueue,
  ) {}

  /** Settles once the arrival is committed: true if its event was new, false if it was a duplicate. */
  append(arrival: Arrival): Promise<boolean> {
    return new Promise((resolve, reject) => {
      this.waiting.push({ arrival, resolve, reject });
      // Waiting for the end of a long turn of the event loop would leave the database idle.
      if (this.waiting.length === WORTH_SENDING_AT_ONCE) this.commitWaiting();
      if (this.scheduled) return;
      this.scheduled = true;
      setImmediate(() => {
        this.scheduled = false;
        this.commitWaiting();
      });
    });
  }

  private commitWaiting(): void {
    while (this.commits < 2 && this.waiting.length >= (this.commits ? WORTH_A_SECOND_COMMIT : 1)) {
      let count = 0;
      for (let bytes = 0; count < MAX_EVENTS && bytes < MAX_BYTES; count++) {
        const next = this.waiting[count];
        if (!next) break;
        bytes += next.arrival.body.length;
      }
      this.commits++;
      void this.commit(this.waiting.splice(0, count)).then(() => {
        this.commits--;
        this.commitWaiting();
      });
    }
  }

  private async commit(batch: Waiting[]): Promise<void> {
    try {
      const arrivals = batch.map(({ arrival }) => arrival);
      const [appended] = await this.database.call(appendEvents, ...packArrivals(arrivals));
      const stored = new Set(appended?.stored);
      batch.forEach(({ resolve }, place) => resolve(stored.has(place)));
      // The answers go out first.
      const first = appended?.first_work;
      if (first) setImmediate(() => this.workQueue.announce(first));
    } catch (error) {
      if (error instanceof DatabaseUnavailable) {
        // Those that queued up behind this batch have waited as long, and would fare no better.
        for (const { reject } of [...batch, ...this.waiting.splice(0)]) reject(error);
      } else if (batch.length === 1) {
        batch[0]?.reject(error);
      } else {
        await this.commit(batch.slice(0, batch.length >> 1));
        await this.commit(batch.slice(batch.length >> 1));
      }
    }
  }
}
