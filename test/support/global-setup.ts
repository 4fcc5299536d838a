import { randomBytes } from 'node:crypto';
import { Cluster, postgresPrograms, queryOnce } from './postgres.ts';

declare module 'vitest' {
  interface ProvidedContext {
    /** Absent when the tests run on the embedded database. */
    postgres: { url: string; prefix: string } | undefined;
  }
}

/** No test crashes this server, and each database is used for seconds, so it skips that upkeep. */
const THROWAWAY = {
  fsync: 'off',
  full_page_writes: 'off',
  wal_level: 'minimal',
  max_wal_senders: '0',
  autovacuum: 'off',
  max_connections: '200',
};

/** Finds a PostgreSQL server: `TEST_DATABASE_URL`, else a throwaway one, else none. */
export default async function setup(project) {
  const given = process.env.TEST_DATABASE_URL;
  if (!given && !postgresPrograms()) {
    if (process.env.TEST_NO_SKIPS)
      throw new Error('TEST_NO_SKIPS is set, and PostgreSQL is missing');
    console.warn('No PostgreSQL server: the suites marked "needs a server" are skipped.');
    project.provide('postgres', undefined);
    return undefined;
  }

  const cluster = given ? undefined : await Cluster.create(THROWAWAY);
  const url = given ?? cluster!.url;
  const prefix = `tangguh_test_${randomBytes(4).toString('hex')}`;
  project.provide('postgres', { url, prefix });

  return async () => {
    if (cluster) return cluster.remove();
    const made = await queryOnce(url, 'SELECT datname FROM pg_database WHERE datname ^@ $1', [
      prefix,
    ]);
    for (const { datname } of made) await queryOnce(url, `DROP DATABASE ${datname} WITH (FORCE)`);
  };
}
