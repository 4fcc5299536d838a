import type { EntityManager, QueryRunner } from 'typeorm';
import type { SqlFunction } from './sql-function.js';

/** One connection, lent for a while. Times come back as `Instant`s, `bigint` and `numeric` as text. */
export class Sql {
  constructor(private readonly runner: QueryRunner) {}

  get manager(): EntityManager {
    return this.runner.manager;
  }

  async query<Row = unknown>(text: string, values?: unknown[]): Promise<Row[]> {
    const { records } = await this.runner.query(text, values, true);
    return records as Row[];
  }

  call<Args extends unknown[], Row>(
    routine: SqlFunction<Args, Row>,
    ...args: Args
  ): Promise<Row[]> {
    const placeholders = args.map((_, index) => `$${index + 1}`).join(',');
    return this.query<Row>(`SELECT * FROM tangguh.${routine.name}(${placeholders})`, args);
  }
}
