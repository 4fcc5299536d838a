/** A clock that moves by more than this at once has been set, and has not just drifted. */
const JUMP_MS = 1000;
/** The embedded database tells the time in whole milliseconds, and so does `Date`. */
const RESOLUTION_MS = 1;

/** One reading of the database's clock. It was taken between two values of `performance.now()`. */
export interface ClockSample {
  databaseTime: number;
  sentAt: number;
  receivedAt: number;
}

/**
 * The one source of time, which is the database's, so that all replicas agree. `ClockSync` measures
 * it, and the monotonic clock carries it forward, so setting the machine's clock does not move it.
 * SQL gets the time as an argument too, so that tests can move it.
 */
export class Clock {
  /** The database's time minus `performance.now()`. Until the first sample, it is the machine's. */
  private origin = Date.now() - performance.now();
  private measured = false;
  /** How far a test has moved the time. SQL that must read the database's own clock adds this. */
  shiftMs = 0;
  private latest = -Infinity;
  private readonly jumpListeners: (() => void)[] = [];

  /** Unix milliseconds. It goes back only when the database's clock has jumped back. */
  now(): number {
    return (this.latest = Math.max(this.latest, Math.floor(this.origin + performance.now())));
  }

  /** Milliseconds from an arbitrary start, for durations within this process. It never jumps. */
  monotonic(): number {
    return performance.now();
  }

  /** By how many milliseconds the machine's clock is ahead of the database's. */
  skew(): number {
    return Date.now() - (this.origin + performance.now());
  }

  /** Gives a function that cancels the timer. */
  after(milliseconds: number, action: () => void): () => void {
    const timer = setTimeout(action, milliseconds);
    return () => clearTimeout(timer);
  }

  iso(): string {
    return new Date(this.now()).toISOString();
  }

  seconds(): number {
    return Math.floor(this.now() / 1000);
  }

  /**
   * Moves the time by the least amount that makes it agree with a sample. A slow sample agrees with
   * a wide range of times, so a busy database or a paused process cannot spoil a good setting.
   */
  correct({ databaseTime, sentAt, receivedAt }: ClockSample): void {
    const earliest = databaseTime - receivedAt - RESOLUTION_MS;
    const latest = databaseTime - sentAt + RESOLUTION_MS;
    const origin = Math.min(Math.max(this.origin, earliest), latest);
    const jumped = Math.abs(origin - this.origin) > JUMP_MS;
    this.origin = origin;
    if (jumped || !this.measured) this.latest = -Infinity;
    if (jumped && this.measured) for (const listener of this.jumpListeners) listener();
    this.measured = true;
  }

  /**
   * Calls `listener` when the time has jumped: after the database's clock was set, after a failover
   * to a server with another time, or after this machine was suspended.
   */
  onJump(listener: () => void): void {
    this.jumpListeners.push(listener);
  }
}
