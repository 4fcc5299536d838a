import { Clock } from '../../src/platform/scheduling/clock.ts';

/** Runs like the real clock, but can be moved. Timers that a move makes due fire at once. */
export class TestClock extends Clock {
  /** How far the machine's clock is ahead, for the replicas that have this clock. */
  machineSkew = 0;
  private elapsed = 0;
  private readonly timers = new Set<{ due: number; action: () => void; cancel: () => void }>();

  override now(): number {
    return super.now() + this.shiftMs;
  }

  override monotonic(): number {
    return super.monotonic() + this.elapsed;
  }

  override skew(): number {
    return super.skew() + this.machineSkew;
  }

  override after(milliseconds: number, action: () => void): () => void {
    const cancel = () => {
      clearTimeout(timeout);
      this.timers.delete(timer);
    };
    const timer = { due: this.monotonic() + milliseconds, action, cancel };
    const timeout = setTimeout(() => {
      cancel();
      action();
    }, milliseconds);
    this.timers.add(timer);
    return cancel;
  }

  /** Lets time pass, for the database and the machine alike. */
  advance(milliseconds: number): void {
    this.shiftMs += milliseconds;
    this.elapsed += Math.max(milliseconds, 0);
    for (const { action, cancel } of [...this.timers].filter(
      ({ due }) => due <= this.monotonic(),
    )) {
      cancel();
      action();
    }
  }

  /** Moves to a time in Unix milliseconds. */
  set(time: number): void {
    this.advance(time - this.now());
  }
}
