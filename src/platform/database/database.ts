import type { Socket } from 'node:net';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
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
import { type Caller, currentCaller } from './caller.js';
import { ConnectionShares } from './connection-shares.js';
import { ConnectionWatchdog, type Watched } from './connection-watchdog.js';
import type { DatabaseObjects } from './database-objects.js';
import {
  busyReason,
  DatabaseBusy,
  DatabaseUnavailable,
  isDeadlock,
  meansUnavailable,
} from './errors.js';
import { FunctionSet } from './function-set.js';
import { type SqlFunction, SYNCHRONOUS_COMMIT } from './sql-function.js';
import { Sql } from './sql.js';

const CONNECT_TIMEOUT_MS = 2500;
const RETRY_PAUSE_MS = 200;

const BEGIN = 'BEGIN ISOLATION LEVEL READ COMMITTED';
// A trigger refuses projections from a transaction that does not name the database's format.
const BEGIN_DURABLY = `${BEGIN}; SET LOCAL tangguh.format = '2'; SELECT ${SYNCHRONOUS_COMMIT}`;

// Times are read as text, because a `Date` would lose their microseconds.
const types = new pg.TypeOverrides();
types.setTypeParser(pg.types.builtins.TIMESTAMPTZ, (text) =>
  text.endsWith('+00')
    ? `${text.slice(0, 10)}T${text.slice(11, -3)}Z`
    : (readInstant(text) ?? text),
);

type WorkOnSocket<Result> = (sql: Sql, socket: Socket) => Promise<Result>;

export interface DatabaseTarget {
  url: string;
  poolSize: number;
  /** Set for the embedded database, which stops with the pool. */
  stop?: () => Promise<void>;
}

/**
 * The pool of connections to PostgreSQL. The current `Caller` decides which of them a statement may use,
 * and how long it may take. An error that means "try again later" is thrown as
 * `DatabaseUnavailable`. Never ask for a connection while holding one: the pool may have only one.
 */
export class Database {
  readonly source: DataSource;
  readonly functions: FunctionSet;
  readonly embedded: boolean;
  private readonly shares: ConnectionShares;
  private readonly watchdog: ConnectionWatchdog;

  constructor(
    private readonly target: DatabaseTarget,
    objects: DatabaseObjects,
  ) {
    this.embedded = target.stop !== undefined;
    this.functions = new FunctionSet(objects.functions);
    this.shares = new ConnectionShares(target.poolSize, !this.embedded);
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

  /** Lends a connection, for work that need not be atomic. It commits with the server's default durability. */
  connection<Result>(work: (sql: Sql) => Promise<Result>): Promise<Result> {
    // Only timeouts need the transaction. The embedded database has none, and must be able to run `VACUUM`.
    return this.embedded ? this.borrow(work) : this.inTransaction(BEGIN, work);
  }

  /** Commits synchronously. After a deadlock, `work` runs again. */
  async transaction<Result>(work: (sql: Sql) => Promise<Result>, tries = 3): Promise<Result> {
    try {
      return await this.inTransaction(BEGIN_DURABLY, work);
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

  /** It takes one round trip, so its time is limited by the watchdog in place of `statement_timeout`. */
  call<Args extends unknown[], Row>(fn: SqlFunction<Args, Row>, ...args: Args): Promise<Row[]> {
    return this.callAs(currentCaller(), fn, ...args);
  }

  /** For intake, where entering an async context with `asCaller` doubles the time spent collecting garbage. */
  callAs<Args extends unknown[], Row>(
    caller: Caller,
    fn: SqlFunction<Args, Row>,
    ...args: Args
  ): Promise<Row[]> {
    return this.borrow((sql) => sql.callAlone(caller.lockMs, fn, ...args), caller);
  }

  read<Result>(work: (manager: EntityManager) => Promise<Result>): Promise<Result> {
    return this.connection((sql) => work(sql.manager));
  }

  /** Lends TypeORM's repository of an entity, as `connection` does. */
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
    const { lockMs, statementMs, idleMs } = currentCaller();
    // These last for one transaction, as PgBouncer gives the next one any of its connections.
    const timeouts = `SET LOCAL lock_timeout = ${lockMs}; SET LOCAL statement_timeout = ${statementMs};
      SET LOCAL idle_in_transaction_session_timeout = ${idleMs}`;
    return this.borrow(async (sql, socket) => {
      try {
        await sql.query(this.embedded ? begin : `${begin}; ${timeouts}`);
        const result = await work(sql);
        // The two words mean the same. They let a log, or a fault test, tell the durable commits from the rest.
        await sql.query(begin === BEGIN_DURABLY ? 'COMMIT' : 'END');
        return result;
      } catch (error) {
        // A cancel can hit the rollback too. The next borrower must not get the transaction that this leaves.
        await sql.query('ROLLBACK').catch(() => this.discard(socket));
        throw error;
      }
    });
  }

  /** Between two tries it holds no connection. */
  private async borrow<Result>(
    work: WorkOnSocket<Result>,
    caller = currentCaller(),
  ): Promise<Result> {
    const deadline = performance.now() + (caller.retryMs ?? 0);
    for (;;) {
      try {
        return await this.borrowOnce(work, caller);
      } catch (error) {
        if (!(error instanceof DatabaseBusy) || performance.now() >= deadline) throw error;
        await sleep(RETRY_PAUSE_MS);
      }
    }
  }

  private async borrowOnce<Result>(work: WorkOnSocket<Result>, caller: Caller): Promise<Result> {
    using _turn = await this.shares.take(caller).catch(throwUnavailable);
    await using runner = this.source.createQueryRunner();
    const client = (await runner.connect().catch(throwUnavailable)) as pg.Client;
    const watched = this.watchdog.watch(client, caller);
    try {
      const result = await work(new Sql(runner, this.functions), watched.socket);
      if (watched.socket.errored) throw watched.socket.errored;
      return result;
    } catch (error) {
      throw this.explain(error, watched);
    } finally {
      await watched.release();
      // The pool must see that the connection is closed before it gets it back.
      if (watched.socket.destroyed) await nextTurn();
    }
  }

  /** Gives the error to throw, and closes a connection that can no longer be trusted. */
  private explain(error: unknown, { socket, farewell }: Watched): unknown {
    const why = busyReason(error) ?? busyReason(farewell());
    if (why) return new DatabaseBusy(why, error);
    if (!socket.destroyed && !meansUnavailable(error)) return error;
    // After a failover, this connection may lead to a server that will never take writes again.
    this.discard(socket);
    return new DatabaseUnavailable(error);
  }

  private discard(socket: Socket): void {
    if (!this.embedded) socket.destroy(new Error('discarded'));
  }
}

function throwUnavailable(cause: unknown): never {
  throw new DatabaseUnavailable(cause);
}
