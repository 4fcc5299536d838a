import { Injectable } from '@nestjs/common';
import { Clock } from './clock.js';
import { Refusal } from '../values/refusal.js';

/** Timestamps are in whole seconds, so two clocks that are closer than this count as one. */
const SAME_TIME_MS = 1000;

/**
 * The time for signatures, which must agree with senders and receivers and not just among replicas.
 * If the machine's clock and the database's differ, either may be the wrong one. So a sender's
 * timestamp may agree with either, and messages are signed by the one that a sender last agreed with.
 * Until then, that is the database's.
 */
@Injectable()
export class SignatureTime {
  /** The skew at which a sender agreed with the machine. That holds until either clock is set. */
  private confirmedSkew?: number;

  constructor(private readonly clock: Clock) {}

  /** Unix seconds. */
  seconds(): number {
    return this.secondsBy(this.followsMachine());
  }

  /** Runs a check of a signature, and again by the other clock if it finds the timestamp stale. */
  check<Result>(verify: (nowSeconds: number) => Result): Result {
    const byMachine = this.followsMachine();
    try {
      return verify(this.secondsBy(byMachine));
    } catch (error) {
      const skew = this.clock.skew();
      if (!isStale(error) || Math.abs(skew) < SAME_TIME_MS) throw error;
      try {
        const result = verify(this.secondsBy(!byMachine));
        this.confirmedSkew = byMachine ? undefined : skew;
        return result;
      } catch (second) {
        throw isStale(second) ? error : second;
      }
    }
  }

  private followsMachine(): boolean {
    if (this.confirmedSkew === undefined) return false;
    return Math.abs(this.clock.skew() - this.confirmedSkew) < SAME_TIME_MS;
  }

  private secondsBy(machine: boolean): number {
    return Math.floor((this.clock.now() + (machine ? this.clock.skew() : 0)) / 1000);
  }
}

function isStale(error: unknown): boolean {
  return error instanceof Refusal && error.reason === 'stale_timestamp';
}
