import type { Socket } from 'node:net';
import pg from 'pg';
import {
  DataSource,
  type EntityManager,
  type EntityTarget,
  type ObjectLiteral,
  type Repository,
} from 'typeorm';
import { MIGRATIONS } from '../../../migrations/index.js';
import { readInstant } from '../values/instant.js';
import { ConnectionWatchdog } from './connection-watchdog.js';
import type { DatabaseObjects } from './database-objects.js';
import { DatabaseUnavailable, isDeadlock, meansUnavailable } from './errors.js';
import { FunctionSet } from './function-set.js';
import { type SqlFunction, SYNCHRONOUS_COMMIT } from './sql-function.js';
import { Sql } from './sql.js';

const CONNECT_TIMEOUT_MS = 2500;

// With the idle timeout, the server ends the transaction of a frozen replica and so frees its locks.
// A trigger refuses projections from a transaction that does not name the database's format.
const BEGIN = `BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL lock_timeout = '3s';
  SET LOCAL idle_in_transaction_session_timeout = '4s'; SET LOCAL tangguh.format = '2';
  SELECT ${SYNCHRONOUS_COMMIT}`;

// Times are read as text, because a `Date` would lose their microseconds.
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
 * The pool of connections to PostgreSQL. An error that means "try again later" is thrown as
 * `DatabaseUnavailable`. Never ask for a connection while holding one: the pool may have only one.
 */
export class Database {
  readonly source: DataSource;
  readonly functions: FunctionSet;
  readonly embedded: boolean;
  private readonly watchdog: ConnectionWatchdog;

  constructor(
    private readonly target: DatabaseTarget,
    objects: DatabaseObjects,
  ) {
    this.embedded = target.stop !== undefined;
    this.functions = new FunctionSet(objects.functions);
    this.watchdog = new ConnectionWatchdog(!this.embedded);
    this.source = new DataSource({
      type: 'postgres',
      driver: pg,
      url: target.url,
      schema: 'tangguh',
      applicationName: 'tangguh',
      entities: [...objects.entities],
      migrations: MIGRATIONS,
      installExtensions: false,
      poolSize: target.poolSize,
      // Errors of idle connections need no answer: the pool drops them.
      poolErrorHandler: () => undefined,
      extra: {
        types,
        keepAlive: true,
        keepAliveInitialDelayMillis: 10_000,
        connectionTimeoutMillis: this.embedded ? 0 : CONNECT_TIMEOUT_MS,
        idleTimeoutMillis: this.embedded ? 0 : 60_000,
      },
    });
  }

  /** Lends a connection. Each statement commits by itself, with the server's default durability. */
  async connection<Result>(work: (sql: Sql) => Promise<Result>): Promise<Result> {
    await using runner = this.source.createQueryRunner();
    let socket: Socket | undefined;
    try {
      using watched = this.watchdog.watch((await runner.connect()) as pg.Client);
      socket = watched.socket;
      const result = await work(new Sql(runner, this.functions));
      if (socket.errored) throw socket.errored;
      return result;
    } catch (error) {
      if (socket && !socket.destroyed && !meansUnavailable(error)) throw error;
      // After a failover, this connection may lead to a server that will never take writes again.
      if (!this.embedded) socket?.destroy(new Error('discarded'));
      // The pool must see that the connection is closed before it gets it back.
      if (socket?.destroyed) await new Promise((resolve) => setImmediate(resolve));
      throw new DatabaseUnavailable(error);
    }
  }

  /** Commits synchronously. After a deadlock, `work` runs again. */
  async transaction<Result>(work: (sql: Sql) => Promise<Result>, tries = 3): Promise<Result> {
    try {
      return await this.inTransaction(BEGIN, work);
    } catch (error) {
      if (tries > 1 && isDeadlock(error)) return this.transaction(work, tries - 1);
      throw error;
    }
  }

  /** Lets several reads see the database as it was at one moment. */
  snapshot<Result>(work: (sql: Sql) => Promise<Result>): Promise<Result> {
    return this.inTransaction('BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY', work);
  }

  query<Row = unknown>(text: string, values?: unknown[]): Promise<Row[]> {
    return this.connection((sql) => sql.query<Row>(text, values));
  }

  call<Args extends unknown[], Row>(fn: SqlFunction<Args, Row>, ...args: Args): Promise<Row[]> {
    return this.connection((sql) => sql.call(fn, ...args));
  }

  read<Result>(work: (manager: EntityManager) => Promise<Result>): Promise<Result> {
    return this.connection((sql) => work(sql.manager));
  }

  /** Lends TypeORM's repository of an entity, on a watched connection and outside any transaction. */
  withRepository<Row extends ObjectLiteral, Result>(
    entity: EntityTarget<Row>,
    work: (repository: Repository<Row>) => Promise<Result>,
  ): Promise<Result> {
    return this.connection((sql) => work(sql.repository(entity)));
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.close();
  }

  async close(): Promise<void> {
    if (this.source.isInitialized) await this.source.destroy();
    await this.target.stop?.();
  }

  private inTransaction<Result>(
    begin: string,
    work: (sql: Sql) => Promise<Result>,
  ): Promise<Result> {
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
}
