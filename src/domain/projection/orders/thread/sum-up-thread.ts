import { on } from 'node:events';
import { Worker } from 'node:worker_threads';
import type { StoredMovement } from '../../../kinds/movement.js';
import type { OwnOrder } from '../../../resolve/order/own-order.js';
import type { SummedUp } from '../sum-up.js';
import type { Answer, Question } from './sum-up-worker.js';

/** An order that needs more ends its thread with an error, and leaves the replica running. */
const MAX_HEAP_MB = 256;

/** Runs `sumUp` once, on a thread of its own, for an order that would block the event loop for seconds. */
export class SumUpThread implements AsyncDisposable {
  private readonly worker = new Worker(new URL('./sum-up-worker.js', import.meta.url), {
    resourceLimits: { maxOldGenerationSizeMb: MAX_HEAP_MB, maxYoungGenerationSizeMb: 16 },
  });
  /** It also holds an error until that is asked for. */
  private readonly answers = on(this.worker, 'message') as AsyncIterable<[Answer]>;

  give(page: Omit<Question, 'own'>): void {
    this.worker.postMessage(page);
  }

  async finish(own: OwnOrder): Promise<SummedUp> {
    this.worker.postMessage({ own } satisfies Question);
    const changes = { dropped: [] as StoredMovement[], added: [] as StoredMovement[] };
    for await (const [{ dropped = [], added = [], summary }] of this.answers) {
      changes.dropped.push(...dropped);
      changes.added.push(...added);
      if (summary) return { summary, changes };
    }
    throw new Error('the thread has ended without an answer');
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.worker.terminate();
  }
}
