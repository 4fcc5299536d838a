import type { Daemon } from '../../test/support/daemon.ts';
import { CAP_MIB, peakMemory } from '../stack/memory.ts';

/** Simulates a container's memory limit, because setting a real one needs privileges. */
export class MemoryCap {
  /** In MiB. */
  peak = 0;
  private readonly daemon: Daemon;

  constructor(daemon: Daemon) {
    this.daemon = daemon;
    setInterval(() => this.enforce(), 100).unref();
  }

  get exceeded(): boolean {
    return this.peak > CAP_MIB;
  }

  enforce(): void {
    this.peak = Math.max(this.peak, peakMemory(this.daemon));
    if (this.exceeded) this.daemon.child.kill('SIGKILL');
  }
}
