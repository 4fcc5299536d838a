import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { environmentOf, type SourceOptions } from '../../test/support/environment.ts';
import { Cluster, createDatabase, queryOnce } from '../../test/support/postgres.ts';
import { MAIN } from '../../test/support/process.ts';
import { Server } from './server.ts';
import { cpuSeconds } from './usage.ts';

/** What a piece of work cost. CPU times are in seconds. */
export interface Cost {
  seconds: number;
  serverCpu: number;
  postgresCpu: number;
}

/** All contenders share one PostgreSQL with default settings, which include synchronous commit. */
export class Rig {
  readonly folder = mkdtempSync(join(tmpdir(), 'tangguh-bench-'));
  private databases = 0;
  readonly cluster: Cluster;
  private readonly scale: number;

  private constructor(cluster: Cluster, scale: number) {
    this.cluster = cluster;
    this.scale = scale;
    process.setMaxListeners(0);
    process.once('exit', () => rmSync(this.folder, { recursive: true, force: true }));
  }

  static async start(scale: number): Promise<Rig> {
    return new Rig(await Cluster.create(), scale);
  }

  /** A suite's number of events or rows, times `--scale`. */
  sized(count: number): number {
    return Math.max(1, Math.round(count * this.scale));
  }

  async version(): Promise<string> {
    const [row] = await queryOnce(this.cluster.url, 'SHOW server_version');
    return String(row?.server_version);
  }

  /** Gives the URL of a new, empty database. */
  database(): Promise<string> {
    return createDatabase(this.cluster.url, `bench_${++this.databases}`);
  }

  /** Drops a database, so that its vacuum and its dirty pages cost the next contender nothing. */
  async drop(url: string): Promise<void> {
    await queryOnce(this.cluster.url, `DROP DATABASE ${new URL(url).pathname.slice(1)} (FORCE)`);
  }

  tangguh(sources: SourceOptions, settings: Record<string, string>): Promise<Server> {
    return Server.start([MAIN, 'serve'], environmentOf(sources, settings), this.folder);
  }

  /** Starts a script of `bench/peers`. It listens on `PORT`. */
  peer(script: string, settings: Record<string, string>): Promise<Server> {
    const path = fileURLToPath(new URL(`../peers/${script}`, import.meta.url));
    return Server.start([path], settings, this.folder);
  }

  async measure(server: Server, work: () => Promise<unknown>): Promise<Cost> {
    const postmaster = parseInt(readFileSync(join(this.cluster.folder, 'postmaster.pid'), 'utf8'));
    const [serverCpu, postgresCpu] = [server.cpuSeconds(), cpuSeconds(postmaster)];
    const started = performance.now();
    await work();
    return {
      seconds: (performance.now() - started) / 1000,
      serverCpu: server.cpuSeconds() - serverCpu,
      postgresCpu: cpuSeconds(postmaster) - postgresCpu,
    };
  }
}
