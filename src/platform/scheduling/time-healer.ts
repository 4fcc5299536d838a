import { Injectable } from '@nestjs/common';
import { Log } from '../logging/log.js';
import { Clock } from './clock.js';
import { Scheduler } from './scheduler.js';

/**
 * How far a stored time may be ahead of the latest right one before it counts as wrong. Another
 * replica can store a later time while a statement waits for its connection or its locks.
 */
export const CLOCK_SLACK_MS = 10_000;

const INTERVAL_MS = 60_000;
/** The pause between two steps of a round. It is longer while the steps only read. */
const PAUSE_MS = { healing: 10, searching: 250 };

/** What one bounded step did. `more` says that the round has further steps. */
export interface HealingStep {
  healed: number;
  more?: boolean;
}

/**
 * Has modules correct the stored times that are further ahead than any right one could be. These come
 * from an earlier release on a machine with a wrong clock, or from a database whose clock was set
 * back. A round runs at the start, after a jump of the time, and every minute.
 */
@Injectable()
export class TimeHealer {
  constructor(
    private readonly scheduler: Scheduler,
    private readonly clock: Clock,
    private readonly log: Log,
  ) {}

  add(subject: string, step: (now: number) => Promise<HealingStep>): void {
    let rows = 0;
    const loop = this.scheduler.every(INTERVAL_MS, `times of ${subject}`, async () => {
      const { healed, more } = await step(this.clock.now());
      rows += healed;
      if (more) return healed > 0 ? PAUSE_MS.healing : PAUSE_MS.searching;
      if (rows > 0) this.log.warn({ subject, rows }, 'corrected times that a wrong clock stored');
      rows = 0;
      return INTERVAL_MS;
    });
    this.clock.onJump(() => loop.wake());
  }
}
