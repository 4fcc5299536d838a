import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Daemon } from '../../test/support/daemon.ts';
import { waitFor } from '../waiting.ts';
import { launch } from './launch.ts';

const SHIFT_DATE = new URL('shift-date.ts', import.meta.url).href;

export async function isReady(url: string): Promise<boolean> {
  const answer = await fetch(`${url}/health/ready`, { signal: AbortSignal.timeout(5000) });
  await answer.arrayBuffer();
  return answer.ok;
}

/** `tangguh serve`, which comes back on the same port each time. */
export class Replica {
  readonly url: string;
  process!: Daemon;
  state: 'starting' | 'serving' | 'frozen' | 'stopping' = 'starting';
  /** When it was last frozen, by `performance.now()`. */
  frozenAt = -Infinity;
  private readonly log: string;
  private readonly main: string;
  private readonly environment: Record<string, string>;

  constructor(logs: string, main: string, environment: Record<string, string>) {
    this.main = main;
    this.environment = environment;
    this.url = `http://127.0.0.1:${environment.PORT}`;
    this.log = join(logs, `replica-${environment.PORT}.log`);
  }

  async start(clockOffsetMs = 0): Promise<void> {
    this.state = 'starting';
    const preload = clockOffsetMs === 0 ? [] : ['--import', `${SHIFT_DATE}?ms=${clockOffsetMs}`];
    const options = { env: this.environment, cwd: dirname(this.log) };
    this.process = launch(this.log, [process.execPath, ...preload, this.main, 'serve'], options);
    await waitFor(`${this.url} to be ready`, () => isReady(this.url));
    this.state = 'serving';
  }

  async freeze(milliseconds: number): Promise<void> {
    this.state = 'frozen';
    this.frozenAt = performance.now();
    this.process.child.kill('SIGSTOP');
    await sleep(milliseconds);
    this.process.child.kill('SIGCONT');
    this.state = 'serving';
  }

  async restart(signal: 'SIGTERM' | 'SIGKILL', clockOffsetMs = 0): Promise<void> {
    this.state = 'stopping';
    const code = await this.process.stop(signal);
    if (signal === 'SIGTERM' && code !== 0)
      throw new Error(`${this.url} drained with code ${code}`);
    await this.start(clockOffsetMs);
  }
}
