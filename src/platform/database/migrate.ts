import { type DataSource, MigrationExecutor } from 'typeorm';
import { ROUTINES } from './sql-function.js';
import { Sql } from './sql.js';

/** The first key of each advisory lock. They are far from the small numbers that applications use. */
export const LOCKS = {
  migration: 0x74670000,
  resource: 0x74670001,
  order: 0x74670002,
  subscriptions: 0x74670010,
} as const;

/** Brings the schema up to date in one transaction, and gives the names of the migrations it ran. */
export async function migrate(source: DataSource): Promise<string[]> {
  const runner = source.createQueryRunner();
  const sql = new Sql(runner);
  try {
    await runner.startTransaction('READ COMMITTED');
    await sql.query(`SET LOCAL idle_in_transaction_session_timeout = '15s'`);
    await sql.query('SELECT pg_advisory_xact_lock($1, 0)', [LOCKS.migration]);
    await checkServer(sql);
    // `IF NOT EXISTS` would need the right to create schemas even where the schema has been made.
    if (!(await runner.hasSchema('tangguh'))) await sql.query('CREATE SCHEMA tangguh');
    const ran = await new MigrationExecutor(source, runner).executePendingMigrations();

    const functions = await sql.query<{ proname: string }>(
      `SELECT proname FROM pg_proc WHERE pronamespace = 'tangguh'::regnamespace`,
    );
    const present = new Set(functions.map(({ proname }) => proname));
    for (const { name, definition } of ROUTINES) {
      if (!present.has(name)) await sql.query(definition);
    }
    await runner.commitTransaction();
    return ran.map(({ name }) => name);
  } catch (error) {
    await runner.rollbackTransaction().catch(() => undefined);
    throw error;
  } finally {
    await runner.release();
  }
}

async function checkServer(sql: Sql): Promise<void> {
  const [server] = await sql.query<{ version: number; encoding: string }>(
    `SELECT current_setting('server_version_num')::int / 10000 AS version,
            current_setting('server_encoding') AS encoding`,
  );
  if (server && server.version >= 15 && server.encoding === 'UTF8') return;
  throw new Error(
    `Tangguh needs PostgreSQL 15 or later with UTF8; this is ${server?.version} with ${server?.encoding}`,
  );
}
