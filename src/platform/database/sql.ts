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
    const name = this.functions.nameOf(fn);
    const placeholders = args.map((_, index) => `$${index + 1}`).join(',');
    return this.query<Row>(`SELECT * FROM tangguh.${name}(${placeholders})`, args);
  }
}
