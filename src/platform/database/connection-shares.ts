import { addAbortListener } from 'node:events';
import type { Caller, Share } from './caller.js';

interface Waiter {
  share: Share;
  admit(): void;
}

/** How many connections of a pool each share has to itself. The rest go to whoever asks first. */
function reservedOf(poolSize: number): Record<Share, number> {
  const from = (...sizes: number[]): number => sizes.filter((size) => poolSize >= size).length;
  return { intake: from(2, 8), projection: from(4, 5), delivery: from(4), api: from(4) };
}

/** Decides who may take a connection from the pool, so that no share can use up those of another. */
export class ConnectionShares {
  private readonly reserved: Record<Share, number>;
  private readonly used = { intake: 0, projection: 0, delivery: 0, api: 0 };
  private spare: number;
  private readonly waiters = new Set<Waiter>();

  constructor(
    poolSize: number,
    private readonly timeouts: boolean,
  ) {
    this.reserved = reservedOf(poolSize);
    this.spare = Object.values(this.reserved).reduce((left, count) => left - count, poolSize);
  }

  /** Waits for the right to one connection, which lasts until the result is disposed. */
  async take(caller: Caller): Promise<Disposable> {
    const { share, signal } = caller;
    signal?.throwIfAborted();
    if (!this.tryToTake(share)) await this.wait(caller);
    return { [Symbol.dispose]: () => this.giveBack(share) };
  }

  private async wait({ share, queueMs, signal }: Caller): Promise<void> {
    const { promise, resolve, reject } = Promise.withResolvers<void>();
    const waiter = { share, admit: resolve };
    const leave = (error: unknown): void => {
      if (this.waiters.delete(waiter)) reject(error);
    };
    const late = (): void => leave(new Error(`no connection for ${share} was free in time`));
    this.waiters.add(waiter);
    using _deadline = this.timeouts ? setTimeout(late, queueMs) : undefined;
    using _abort = signal && addAbortListener(signal, () => leave(signal.reason));
    await promise;
  }

  private tryToTake(share: Share): boolean {
    if (this.used[share] >= this.reserved[share]) {
      if (this.spare === 0) return false;
      this.spare--;
    }
    this.used[share]++;
    return true;
  }

  private giveBack(share: Share): void {
    if (--this.used[share] >= this.reserved[share]) this.spare++;
    for (const waiter of this.waiters) {
      if (!this.tryToTake(waiter.share)) continue;
      this.waiters.delete(waiter);
      return waiter.admit();
    }
  }
}
