import type { EntityManager, EntityTarget, ObjectLiteral, QueryRunner, Repository } from 'typeorm';
import { FunctionSet } from './function-set.js';
import type { SqlFunction } from './sql-function.js';

/** One borrowed connection. Times come back as `Instant`s, and `bigint` and `numeric` as text. */
export class Sql {
  constructor(
    private readonly runner: QueryRunner,
    private readonly functions: FunctionSet,
  ) {}

  get manager(): EntityManager {
    return this.runner.manager;
  }

  /** TypeORM's repository of an entity, on this connection and so within its transaction. */
  repository<Row extends ObjectLiteral>(entity: EntityTarget<Row>): Repository<Row> {
    return this.manager.getRepository(entity);
  }

  async query<Row = unknown>(text: string, values?: unknown[]): Promise<Row[]> {
    const { records } = await this.runner.query(text, values, true);
    return records as Row[];
  }

  call<Args extends unknown[], Row>(fn: SqlFunction<Args, Row>, ...args: Args): Promise<Row[]> {
    return this.query<Row>(`SELECT * FROM ${this.callOf(fn, args)}`, args);
  }

  /** Calls a function outside a transaction. PostgreSQL tests the condition first, which sets the timeout. */
  callAlone<Args extends unknown[], Row>(
    lockMs: number,
    fn: SqlFunction<Args, Row>,
    ...args: Args
  ): Promise<Row[]> {
    const timeout = `(SELECT set_config('lock_timeout', '${lockMs}', true)) IS NOT NULL`;
    return this.query<Row>(`SELECT * FROM ${this.callOf(fn, args)} WHERE ${timeout}`, args);
  }

  /** Gives the rows of a function a page at a time. It needs a transaction, and must be read to its end. */
  async *pages<Args extends unknown[], Row>(
    size: number,
    fn: SqlFunction<Args, Row>,
    ...args: Args
  ): AsyncGenerator<Row[]> {
    await this.query(
      `DECLARE pages NO SCROLL CURSOR FOR SELECT * FROM ${this.callOf(fn, args)}`,
      args,
    );
    for (let full = true; full;) {
      const rows = await this.query<Row>(`FETCH ${size} FROM pages`);
      full = rows.length === size;
      yield rows;
    }
    await this.query('CLOSE pages');
  }

  private callOf(fn: SqlFunction, args: readonly unknown[]): string {
    const placeholders = args.map((_, index) => `$${index + 1}`).join(',');
    return `tangguh.${this.functions.nameOf(fn)}(${placeholders})`;
  }
}
