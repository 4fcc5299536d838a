import { readFileSync } from 'node:fs';
import type { Daemon } from '../../test/support/daemon.ts';

export const CAP_MIB = 512;
/** The heap that Node gives itself in a container of that size. */
export const NODE_OPTIONS = `--max-old-space-size=${CAP_MIB / 2}`;

/**
 * The most resident memory that a process has had, in MiB, or 0 once it has ended. Linux keeps this
 * record, so no peak is missed between two calls.
 */
export function peakMemory({ running, child }: Daemon): number {
  if (!running) return 0;
  const status = readFileSync(`/proc/${child.pid}/status`, 'utf8');
  return Number(/VmHWM:\s*(\d+)/.exec(status)?.[1] ?? 0) / 1024;
}
