import type { SpawnOptions } from 'node:child_process';
import { closeSync, openSync } from 'node:fs';
import { delimiter } from 'node:path';
import { Daemon } from '../../test/support/daemon.ts';

/** Starts a program that writes to the file `log`, and sees no setting but those it is given. */
export function launch(
  log: string,
  [command, ...args]: [string, ...string[]],
  options: SpawnOptions,
): Daemon {
  const output = openSync(log, 'a');
  // Debian keeps its daemons off an ordinary user's PATH.
  const env = { PATH: `${process.env.PATH}${delimiter}/usr/sbin`, ...options.env };
  const daemon = new Daemon(command, args, { ...options, env, stdio: ['ignore', output, output] });
  closeSync(output);
  if (!daemon.child.pid) throw new Error(`${command} is not installed; see docs/chaos.md`);
  return daemon;
}
