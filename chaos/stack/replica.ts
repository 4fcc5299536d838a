import { dirname, join } from 'node:path';
import type { Daemon } from '../../test/support/daemon.ts';
import { waitFor } from '../waiting.ts';
import { launch } from './launch.ts';

export async function isReady(url: string): Promise<boolean> {
  const answer = await fetch(`${url}/health/ready`, { signal: AbortSignal.timeout(5000) });
  await answer.arrayBuffer();
  return answer.ok;
}

/** `tangguh serve`, which comes back on the same port each time. */
export class Replica {
  readonly url: string;
  process!: Daemon;
  private readonly log: string;
  private readonly main: string;
  private readonly environment: Record<string, string>;

  constructor(logs: string, main: string, environment: Record<string, string>) {
    this.main = main;
    this.environment = environment;
    this.url = `http://127.0.0.1:${environment.PORT}`;
    this.log = join(logs, `replica-${environment.PORT}.log`);
  }

  async start(): Promise<void> {
    const options = { env: this.environment, cwd: dirname(this.log) };
    this.process = launch(this.log, [process.execPath, this.main, 'serve'], options);
    await waitFor(`${this.url} to be ready`, () => isReady(this.url));
  }

  async restart(signal: 'SIGTERM' | 'SIGKILL'): Promise<void> {
    const code = await this.process.stop(signal);
    if (signal === 'SIGTERM' && code !== 0)
      throw new Error(`${this.url} drained with code ${code}`);
    await this.start();
  }
}
