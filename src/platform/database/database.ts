import type { Socket } from 'node:net';
import pg from 'pg';
import { DataSource, type EntityManager } from 'typeorm';
import { MIGRATIONS } from '../../../migrations/index.js';
import { readInstant } from '../values/instant.js';
import { ENTITIES } from './entities.js';
import { DatabaseUnavailable, isDeadlock, meansUnavailable } from './errors.js';
import { type SqlFunction, SYNCHRONOUS_COMMIT } from './sql-function.js';
import { Sql } from './sql.js';

/** A connection that is silent for this long while it owes an answer counts as lost. */
const SILENCE = 4000;
const CONNECT_TIMEOUT = 2500;

// The server ends the transaction of a replica that has frozen, so that its locks hold up no other.
const BEGIN = `BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL lock_timeout = '3s';
  SET LOCAL idle_in_transaction_session_timeout = '4s'; SELECT ${SYNCHRONOUS_COMMIT}`;

const types = new pg.TypeOverrides();
types.setTypeParser(pg.types.builtins.TIMESTAMPTZ, (text) =>
  text.endsWith('+00')
    ? `${text.slice(0, 10)}T${text.slice(11, -3)}Z`
    : (readInstant(text) ?? text),
);

export interface DatabaseTarget {
  url: string;
  poolSize: number;
  /** Set for the embedded database, which stops with the pool. */
  stop?: () => Promise<void>;
}

/**
 * The way to PostgreSQL. Whatever shows that the server is away is thrown as `DatabaseAway`. Never
 * ask for a connection while holding one: the pool may have only one.
 */
export class Database {
  readonly source: DataSource;
  readonly embedded: boolean;
  /** When each connection last said anything. */
  private readonly heard = new Map<Socket, number>();

  constructor(private readonly target: DatabaseTarget) {
    this.embedded = target.stop !== undefined;
    this.source = new DataSource({
      type: 'postgres',
      driver: pg,
      url: target.url,
      schema: 'tangguh',
      applicationName: 'tangguh',
      entities: ENTITIES,
      migrations: MIGRATIONS,
      installExtensions: false,
      poolSize: target.poolSize,
      // Errors of idle connections need no answer: the pool drops them.
      poolErrorHandler: () => undefined,
      extra: {
        types,
        keepAlive: true,
        keepAliveInitialDelayMillis: 10_000,
        connectionTimeoutMillis: this.embedded ? 0 : CONNECT_TIMEOUT,
        idleTimeoutMillis: this.embedded ? 0 : 60_000,
      },
    });
  }

  /** Lends a connection. Each statement commits by itself, with the server's default durability. */
  async connection<Result>(work: (sql: Sql) => Promise<Result>): Promise<Result> {
    const runner = this.source.createQueryRunner();
    let socket: Socket | undefined;
    try {
      socket = this.watch((await runner.connect()) as pg.Client);
      const result = await work(new Sql(runner));
      if (socket.errored) throw socket.errored;
      return result;
    } catch (error) {
      if (socket && !socket.destroyed && !meansUnavailable(error)) throw error;
      // After a failover, this connection may lead to a server that will never take writes again.
      if (!this.embedded) socket?.destroy(new Error('discarded'));
      if (socket?.destroyed) await new Promise((resolve) => setImmediate(resolve));
      throw new DatabaseUnavailable(error);
    } finally {
      socket?.setTimeout(0);
      await runner.release();
    }
  }

  /** Commits synchronously. After a deadlock, `work` runs again. */
  async transaction<Result>(work: (sql: Sql) => Promise<Result>, tries = 3): Promise<Result> {
    try {
      return await this.between(BEGIN, work);
    } catch (error) {
      if (tries > 1 && isDeadlock(error)) return this.transaction(work, tries - 1);
      throw error;
    }
  }

  /** Lets several reads see the database as it was at one moment. */
  snapshot<Result>(work: (sql: Sql) => Promise<Result>): Promise<Result> {
    return this.between('BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY', work);
  }

  query<Row = unknown>(text: string, values?: unknown[]): Promise<Row[]> {
    return this.connection((sql) => sql.query<Row>(text, values));
  }

  call<Args extends unknown[], Row>(
    routine: SqlFunction<Args, Row>,
    ...args: Args
  ): Promise<Row[]> {
    return this.connection((sql) => sql.call(routine, ...args));
  }

  read<Result>(work: (manager: EntityManager) => Promise<Result>): Promise<Result> {
    return this.connection((sql) => work(sql.manager));
  }

  async close(): Promise<void> {
    if (this.source.isInitialized) await this.source.destroy();
    await this.target.stop?.();
  }

  private between<Result>(begin: string, work: (sql: Sql) => Promise<Result>): Promise<Result> {
    return this.connection(async (sql) => {
      try {
        await sql.query(begin);
        const result = await work(sql);
        await sql.query('COMMIT');
        return result;
      } catch (error) {
        await sql.query('ROLLBACK').catch(() => undefined);
        throw error;
      }
    });
  }

  private watch(client: pg.Client): Socket {
    const socket = client.connection.stream as Socket;
    if (!this.heard.has(socket)) {
      this.heard.set(socket, performance.now());
      socket.on('data', () => this.heard.set(socket, performance.now()));
      client.on('error', () => undefined);
      // When its wait for the standby is cancelled, a commit succeeds with no more than a warning.
      client.on('notice', ({ routine, message }) => {
        if (routine === 'SyncRepWaitForLSN') socket.destroy(new Error(message));
      });
      socket.once('close', () => this.heard.delete(socket));
      // If it was this process that stood still, the answer is waiting to be read first.
      socket.on('timeout', () => setImmediate(() => this.giveUpOn(socket)));
    }
    if (!this.embedded) socket.setTimeout(SILENCE);
    return socket;
  }

  /**
   * What silenced one connection has most likely silenced all that have said nothing lately, and each
   * of them would take as long again to find out.
   */
  private giveUpOn(socket: Socket): void {
    const since = performance.now() - SILENCE / 2;
    if ((this.heard.get(socket) ?? Infinity) > since) return;
    for (const [other, at] of this.heard) {
      if (at <= since) other.destroy(new Error('no answer in time'));
    }
  }
}
