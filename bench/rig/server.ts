import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { openSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ADMIN_TOKEN } from '../../test/support/environment.ts';
import { freePort } from '../../test/support/postgres.ts';
import { cpuSeconds, megabytes } from './usage.ts';

/** Tangguh or a peer, as a process that logs to a file. It is ready when `/health/ready` says so. */
export class Server {
  private readonly child: ChildProcess;
  readonly pid: number;
  readonly url: string;
  readonly environment: Record<string, string>;
  readonly secondsToReady: number;

  private constructor(
    child: ChildProcess,
    pid: number,
    url: string,
    environment: Record<string, string>,
    secondsToReady: number,
  ) {
    this.child = child;
    this.pid = pid;
    this.url = url;
    this.environment = environment;
    this.secondsToReady = secondsToReady;
  }

  static async start(
    args: string[],
    settings: Record<string, string>,
    folder: string,
  ): Promise<Server> {
    const environment = { ...settings, PORT: String(await freePort()) };
    const url = `http://127.0.0.1:${environment.PORT}`;
    const logFile = join(folder, `${environment.PORT}.log`);
    const log = openSync(logFile, 'w');
    const started = performance.now();
    // BENCH_NODE_OPTIONS is for a profiler's flags.
    const flags = process.env.BENCH_NODE_OPTIONS?.split(' ') ?? [];
    const child = spawn(process.execPath, [...flags, ...args], {
      env: environment,
      cwd: folder,
      stdio: ['ignore', log, log],
    });
    process.once('exit', () => child.kill('SIGKILL'));

    while (!(await fetch(`${url}/health/ready`).catch(() => undefined))?.ok) {
      if (child.exitCode !== null) throw new Error(readFileSync(logFile, 'utf8'));
      await sleep(20);
    }
    const seconds = (performance.now() - started) / 1000;
    return new Server(child, child.pid ?? 0, url, environment, seconds);
  }

  /** Calls Tangguh's API, and throws unless it answers with a 2xx. */
  async call<Answer>(method: string, path: string, body?: object): Promise<Answer> {
    return (await (await this.request(method, path, body)).json()) as Answer;
  }

  async request(method: string, path: string, body?: object): Promise<Response> {
    const headers = { authorization: `Bearer ${ADMIN_TOKEN}` };
    const response = await fetch(this.url + path, { method, headers, body: JSON.stringify(body) });
    if (response.ok) return response;
    throw new Error(`${method} ${path}: ${response.status} ${await response.text()}`);
  }

  /** Waits until Tangguh has projected every event that it has acknowledged. */
  async projected(): Promise<void> {
    type Stats = { backlogs: { events: { size: number } } };
    for (;;) {
      const { size } = (await this.call<Stats>('GET', '/v1/stats')).backlogs.events;
      if (size === 0) return;
      await sleep(Math.min(200, 2 + size / 50));
    }
  }

  cpuSeconds(): number {
    return cpuSeconds(this.pid);
  }

  megabytes(): number {
    return megabytes(this.pid, 'VmRSS');
  }

  peakMegabytes(): number {
    return megabytes(this.pid, 'VmHWM');
  }

  async stop(): Promise<void> {
    this.child.kill('SIGTERM');
    await once(this.child, 'exit');
  }
}
