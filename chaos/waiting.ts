import { setTimeout as sleep } from 'node:timers/promises';

/** Polls until `condition` returns true. An error counts as false. */
export async function waitFor(
  what: string,
  condition: () => boolean | Promise<boolean>,
  seconds = 60,
): Promise<void> {
  const deadline = performance.now() + seconds * 1000;
  const check = async (): Promise<boolean> => condition();
  while (!(await check().catch(() => false))) {
    if (performance.now() > deadline) throw new Error(`waited ${seconds} s in vain for ${what}`);
    await sleep(100);
  }
}

export function secondsSince(start: number): number {
  return (performance.now() - start) / 1000;
}
