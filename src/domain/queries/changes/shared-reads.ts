import { API, asCaller } from '../../../platform/database/caller.js';
import { DatabaseUnavailable } from '../../../platform/database/errors.js';

/** The rest of the API keeps connections of its own. */
const MAX_RUNNING = 2;

type Read = PromiseWithResolvers<unknown> & { run: () => Promise<unknown> };

/**
 * The reads of waiting requests. Thousands can wake at once, and would time out in the queue for a
 * connection. So they take turns here, and those of one name that have not begun are one read.
 */
export class SharedReads {
  private readonly queued = new Map<string, Read>();
  private running = 0;

  read<Result>(name: string, run: () => Promise<Result>): Promise<Result> {
    const { promise } = this.queued.getOrInsertComputed(name, () => ({
      ...Promise.withResolvers(),
      run,
    }));
    // A read belongs to no one request, so it goes on when that has gone.
    if (this.running < MAX_RUNNING) void asCaller(API, () => this.work());
    return promise as Promise<Result>;
  }

  private async work(): Promise<void> {
    this.running++;
    for (const [name, { run, resolve, reject }] of this.queued) {
      this.queued.delete(name);
      try {
        resolve(await run());
      } catch (error) {
        reject(error);
        if (error instanceof DatabaseUnavailable) this.rejectAll(error);
      }
    }
    this.running--;
  }

  /** Each would otherwise wait for its own timeout, one after another. */
  private rejectAll(error: DatabaseUnavailable): void {
    for (const { reject } of this.queued.values()) reject(error);
    this.queued.clear();
  }
}
