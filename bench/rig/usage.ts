import { readFileSync } from 'node:fs';

const TICKS_PER_SECOND = 100;

const procFile = (pid: number, name: string): string =>
  readFileSync(`/proc/${pid}/${name}`, 'utf8');

/** The CPU time of a process and all its descendants, including those that have ended. */
export function cpuSeconds(pid: number): number {
  try {
    const times = procFile(pid, 'stat').split(') ')[1]?.split(' ').slice(11, 15) ?? [];
    const own = times.reduce((total, ticks) => total + Number(ticks), 0) / TICKS_PER_SECOND;
    const children = procFile(pid, `task/${pid}/children`).split(' ').filter(Boolean);
    return children.reduce((total, child) => total + cpuSeconds(Number(child)), own);
  } catch {
    // The process has just ended, so its time is now counted in its parent's.
    return 0;
  }
}

/** Resident memory in megabytes: now (`VmRSS`), or at its peak (`VmHWM`). */
export function megabytes(pid: number, field: 'VmRSS' | 'VmHWM'): number {
  const kibibytes = new RegExp(`${field}:\\s+(\\d+)`).exec(procFile(pid, 'status'))?.[1];
  return (Number(kibibytes) * 1024) / 1e6;
}
