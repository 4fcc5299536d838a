import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Daemon } from '../../test/support/daemon.ts';
import { queryOnce, serverFolder, serverUser } from '../../test/support/postgres.ts';
import { waitFor } from '../waiting.ts';
import { launch } from './launch.ts';

/** PgBouncer in transaction mode. */
export class Pooler {
  process?: Daemon;
  private readonly file: string;
  private readonly logs: string;
  readonly port: number;

  constructor(logs: string, port: number) {
    this.logs = logs;
    this.port = port;
    const folder = serverFolder();
    process.once('exit', () => rmSync(folder, { recursive: true }));
    this.file = join(folder, 'pgbouncer.ini');
  }

  /** Sends all new work to the server on `port`. */
  pointAt(port: number): void {
    const lines = [
      '[databases]',
      `postgres = host=127.0.0.1 port=${port} user=postgres`,
      '[pgbouncer]',
      'listen_addr = 127.0.0.1',
      `listen_port = ${this.port}`,
      'unix_socket_dir =',
      'auth_type = any',
      'pool_mode = transaction',
      'max_client_conn = 1000',
      // This is more than the replicas' pools hold, so that PgBouncer does not hide an excess.
      'default_pool_size = 100',
      // By default PgBouncer waits 15 s before it retries a server that refused a connection.
      'server_login_retry = 1',
    ];
    writeFileSync(this.file, `${lines.join('\n')}\n`, { mode: 0o644 });
    this.process?.child.kill('SIGHUP');
  }

  async start(): Promise<void> {
    this.process = launch(join(this.logs, 'pgbouncer.log'), ['pgbouncer', this.file], serverUser());
    const url = `postgres://postgres@127.0.0.1:${this.port}/postgres`;
    await waitFor('PgBouncer', () => queryOnce(url, 'SELECT').then(() => true));
  }
}
