import { type ChildProcess, spawn, type SpawnOptions } from 'node:child_process';
import { once } from 'node:events';

/** A child process that never outlives this one. */
export class Daemon {
  readonly child: ChildProcess;
  /** Its exit code, or `null` if a signal ended it. */
  readonly exited: Promise<number | null>;

  constructor(command: string, args: string[], options: SpawnOptions) {
    this.child = spawn(command, args, options);
    const kill = (): void => void this.child.kill('SIGKILL');
    process.once('exit', kill);
    this.exited = once(this.child, 'close').then(([code]) => {
      process.off('exit', kill);
      return code as number | null;
    });
  }

  get running(): boolean {
    return this.child.exitCode === null && this.child.signalCode === null;
  }

  stop(signal: NodeJS.Signals = 'SIGTERM'): Promise<number | null> {
    this.child.kill(signal);
    return this.exited;
  }
}
