import { type EntityManager, MigrationExecutor, type QueryRunner } from 'typeorm';
import { LOCK_MIGRATIONS } from './advisory-locks.js';
import { Database } from './database.js';

/** Brings the schema up to date in one transaction, and gives the names of the migrations it ran. */
export function migrate({ source, functions }: Database): Promise<string[]> {
  return source.transaction('READ COMMITTED', async (manager) => {
    const runner = manager.queryRunner as QueryRunner;
    await manager.query(`SET LOCAL idle_in_transaction_session_timeout = '15s'`);
    await manager.query(LOCK_MIGRATIONS);
    await checkServer(manager);
    // `IF NOT EXISTS` would need the right to create schemas even where the schema exists.
    if (!(await runner.hasSchema('tangguh'))) await manager.query('CREATE SCHEMA tangguh');
    const ran = await new MigrationExecutor(source, runner).executePendingMigrations();
    await functions.createMissing(manager);
    return ran.map(({ name }) => name);
  });
}

async function checkServer(manager: EntityManager): Promise<void> {
  const [server] = await manager.query<{ version: number; encoding: string }[]>(
    `SELECT current_setting('server_version_num')::int / 10000 AS version,
            current_setting('server_encoding') AS encoding`,
  );
  if (server && server.version >= 15 && server.encoding === 'UTF8') return;
  throw new Error(
    `Tangguh needs PostgreSQL 15 or later with UTF8; this is ${server?.version} with ${server?.encoding}`,
  );
}
