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
}
