import { readFileSync } from 'node:fs';
import type { Daemon } from '../../test/support/daemon.ts';

const CAP_MIB = 512;
/** The heap that Node gives itself in a container of that size. */
export const NODE_OPTIONS = `--max-old-space-size=${CAP_MIB / 2}`;

/**
 * Simulates a container's memory limit, because setting a real one needs privileges. Linux records
 * the peak resident memory of a process, so no peak is missed between two checks.
 */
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
    if (!this.daemon.running) return;
    const status = readFileSync(`/proc/${this.daemon.child.pid}/status`, 'utf8');
    this.peak = Math.max(this.peak, Number(/VmHWM:\s*(\d+)/.exec(status)?.[1] ?? 0) / 1024);
    if (this.exceeded) this.daemon.child.kill('SIGKILL');
  }
}
