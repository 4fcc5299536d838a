import { Clock } from '../../src/platform/scheduling/clock.ts';

/** Runs like the real clock, but can be moved. Timers that a move makes due fire at once. */
export class TestClock extends Clock {
  private offset = 0;
  private readonly timers = new Set<{ due: number; action: () => void; cancel: () => void }>();

  override now(): number {
    return Date.now() + this.offset;
  }

  override after(milliseconds: number, action: () => void): () => void {
    const cancel = () => {
      clearTimeout(timeout);
      this.timers.delete(timer);
    };
    const timer = { due: this.now() + milliseconds, action, cancel };
    const timeout = setTimeout(() => {
      cancel();
      action();
    }, milliseconds);
    this.timers.add(timer);
    return cancel;
  }

  advance(milliseconds: number): void {
    this.offset += milliseconds;
    for (const { action, cancel } of [...this.timers].filter(({ due }) => due <= this.now())) {
      cancel();
      action();
    }
  }

  /** Moves to a time in Unix milliseconds. */
  set(time: number): void {
    this.advance(time - this.now());
  }
}
