import { execFile, type ExecFileOptionsWithStringEncoding, execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import pg from 'pg';

const DEBIAN = '/usr/lib/postgresql';

/** The folder of this machine's PostgreSQL server programs: on the PATH, else Debian's newest. */
export function postgresPrograms(): string | undefined {
  const versions = existsSync(DEBIAN) ? readdirSync(DEBIAN).sort((a, b) => +b - +a) : [];
  const folders = [
    ...(process.env.PATH ?? '').split(delimiter),
    ...versions.map((version) => join(DEBIAN, version, 'bin')),
  ];
  const needed = ['initdb', 'postgres', 'pg_ctl', 'pg_basebackup'];
  return folders.find((folder) => needed.every((p) => existsSync(join(folder, p))));
}

/** Who runs PostgreSQL's programs, which refuse to run as root. */
export function serverUser(): { uid?: number; gid?: number } {
  if (process.getuid?.() !== 0) return {};
  const id = (flag: string): number => Number(execFileSync('id', [flag, 'postgres']));
  return { uid: id('-u'), gid: id('-g') };
}

/** A temporary folder that `serverUser` owns. */
export function serverFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'tangguh-pg-'));
  const { uid, gid } = serverUser();
  if (uid !== undefined && gid !== undefined) chownSync(folder, uid, gid);
  return folder;
}

function invocation(
  name: string,
  args: string[],
): [string, string[], ExecFileOptionsWithStringEncoding] {
  const programs = postgresPrograms();
  if (!programs) throw new Error("PostgreSQL's server programs are not installed");
  return [join(programs, name), args, { ...serverUser(), cwd: tmpdir(), encoding: 'utf8' }];
}

export function runPostgresProgram(name: string, args: string[]): string {
  const [file, , options] = invocation(name, args);
  return execFileSync(file, args, { ...options, encoding: 'utf8', stdio: 'pipe' });
}

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** A throwaway PostgreSQL on loopback, which is gone when this process ends. */
export class Cluster {
  readonly folder = serverFolder();
  readonly url: string;
  readonly port: number;

  constructor(port: number) {
    this.port = port;
    this.url = `postgres://postgres@127.0.0.1:${port}/postgres`;
    process.once('exit', this.remove);
  }

  static async create(settings: Record<string, string> = {}): Promise<Cluster> {
    const cluster = new Cluster(await freePort());
    const options = ['-U', 'postgres', '-A', 'trust', '-E', 'UTF8', '--no-locale', '--no-sync'];
    runPostgresProgram('initdb', ['-D', cluster.folder, ...options]);
    cluster.configure(settings);
    cluster.start();
    return cluster;
  }

  /** A copy that follows this server as the standby `name`, and takes its settings. */
  async standby(name: string): Promise<Cluster> {
    const standby = new Cluster(await freePort());
    const options = ['--write-recovery-conf', '--checkpoint=fast', '--no-sync', '--no-manifest'];
    const from = `${this.url}?application_name=${name}`;
    await promisify(execFile)(
      ...invocation('pg_basebackup', ['-d', from, '-D', standby.folder, ...options]),
    );
    standby.configure({});
    await standby.controlInBackground('start');
    return standby;
  }

  configure(settings: Record<string, string>): void {
    const own = { listen_addresses: '127.0.0.1', port: this.port, unix_socket_directories: '' };
    const lines = Object.entries({ ...own, ...settings }).map(([k, v]) => `${k} = '${v}'\n`);
    appendFileSync(join(this.folder, 'postgresql.conf'), lines.join(''));
  }

  control(...args: string[]): void {
    runPostgresProgram('pg_ctl', this.controlArguments(args));
  }

  /** Like `control`, but this process goes on with its other work meanwhile. */
  async controlInBackground(...args: string[]): Promise<void> {
    await promisify(execFile)(...invocation('pg_ctl', this.controlArguments(args)));
  }

  private controlArguments(args: string[]): string[] {
    return ['-D', this.folder, '-w', '-l', join(this.folder, 'server.log'), ...args];
  }

  start(): void {
    this.control('start');
  }

  /** `immediate` is a crash: the next start recovers from the write-ahead log. */
  stop(mode: 'fast' | 'immediate' = 'immediate'): void {
    this.control('-m', mode, 'stop');
  }

  readonly remove = (): void => {
    process.off('exit', this.remove);
    try {
      if (existsSync(join(this.folder, 'postmaster.pid'))) this.stop();
    } finally {
      rmSync(this.folder, { recursive: true, force: true });
    }
  };
}

/** Runs one statement on a connection of its own. */
export async function queryOnce<Row extends pg.QueryResultRow = pg.QueryResultRow>(
  url: string,
  text: string,
  values?: unknown[],
): Promise<Row[]> {
  const client = new pg.Client(url);
  await client.connect();
  try {
    return (await client.query<Row>(text, values)).rows;
  } finally {
    await client.end();
  }
}

/** Makes a database on the server of `url`, and gives its URL. */
export async function createDatabase(
  url: string,
  name: string,
  template = 'template0',
): Promise<string> {
  await queryOnce(url, `CREATE DATABASE ${name} TEMPLATE ${template} ENCODING 'UTF8'`);
  return Object.assign(new URL(url), { pathname: name }).href;
}
