import { setImmediate as nextTurn } from 'node:timers/promises';

const SLICE_MS = 20;

/** Lets a long computation give the event loop a turn now and then. */
export class TimeSlice {
  private started = performance.now();

  get isOver(): boolean {
    return performance.now() - this.started > SLICE_MS;
  }

  async next(): Promise<void> {
    await nextTurn();
    this.started = performance.now();
  }

  /** Runs a computation that yields wherever it may be interrupted. */
  async run<Result>(steps: Generator<void, Result>): Promise<Result> {
    for (let step = steps.next(); ; step = steps.next()) {
      if (step.done) return step.value;
      if (this.isOver) await this.next();
    }
  }
}
