import assert from 'node:assert/strict';
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { tmpdir } from 'node:os';
import { resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Answer } from '../fixture.ts';

const ADMIN_TOKEN = 'admin-token-of-the-fixtures-0123456789';

export async function waitUntil(what: string, holds: () => Promise<boolean>): Promise<void> {
  const deadline = Date.now() + 30_000;
  while (!(await holds())) {
    assert(Date.now() < deadline, `timed out waiting until ${what}`);
    await sleep(20);
  }
}

/** A built release as a process, on a clock that starts at a chosen time. */
export class Release {
  url = '';
  private readonly main: string;
  private readonly environment: Record<string, string>;
  private child?: ChildProcess;
  private clockOffset = 0;

  constructor(folder: string, environment: Record<string, string>) {
    this.main = resolve(folder, 'dist/src/main.js');
    this.environment = environment;
    process.once('exit', () => this.child?.kill('SIGKILL'));
  }

  now(): number {
    return Date.now() + this.clockOffset;
  }

  async start(at: number, { holdProjector = false } = {}): Promise<void> {
    this.clockOffset = at - Date.now();
    const env = {
      ...this.environment,
      ADMIN_TOKEN,
      HOST: '127.0.0.1',
      PORT: '0',
      SHUTDOWN_DELAY: '0s',
      CLOCK_OFFSET_MS: String(this.clockOffset),
      HOLD_PROJECTOR: holdProjector ? 'true' : '',
    };
    const args = ['--import', import.meta.resolve('./preload.ts'), this.main, 'serve'];
    const child = spawn(process.execPath, args, { env, cwd: tmpdir() });
    this.child = child;
    let stderr = '';
    child.stderr.on('data', (text) => (stderr += text));
    this.url = await new Promise((ready, failed) => {
      createInterface(child.stdout).on('line', (line) => {
        const { msg, url } = JSON.parse(line);
        if (msg === 'ready') ready(url);
      });
      child.once('exit', () => failed(new Error(`the release ended: ${stderr}`)));
    });
  }

  async stop(): Promise<void> {
    this.child!.kill();
    assert.deepEqual(await once(this.child!, 'exit'), [0, null]);
  }

  async answer(method: string, path: string, body?: object): Promise<Answer> {
    const headers = { authorization: `Bearer ${ADMIN_TOKEN}` };
    const request = { method, headers, body: JSON.stringify(body) };
    const response = await fetch(this.url + path, request);
    return [response.status, await response.text()];
  }

  /** The JSON of a call that must succeed. */
  async api(method: string, path: string, body?: object) {
    const [status, text] = await this.answer(method, path, body);
    assert(status < 300, `${method} ${path}: ${text}`);
    return JSON.parse(text);
  }

  /** Waits until no event waits for the projector. */
  settled(): Promise<void> {
    return waitUntil(
      'all events are projected',
      async () => (await this.api('GET', '/v1/stats')).backlogs.events.size === 0,
    );
  }
}
