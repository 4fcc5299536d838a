/** The one source of time. SQL gets the time as an argument too, so that tests can move it. */
export class Clock {
  /** Unix milliseconds. */
  now(): number {
    return Date.now();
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
}
