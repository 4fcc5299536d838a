// Starts today's code on what a release stored.
import { readFileSync } from 'node:fs';
import pg from 'pg';
import { expect } from 'vitest';
import { DATABASE_OBJECTS } from '../../src/database-objects.ts';
import { readDatabaseSettings } from '../../src/platform/config/settings.ts';
import { openDatabase } from '../../src/platform/database/open.ts';
import { Log } from '../../src/platform/logging/log.ts';
import { afterFile } from '../support/clean-up.ts';
import { until } from '../support/client.ts';
import { freshDatabase, temporaryFolder } from '../support/database.ts';
import { ADMIN_TOKEN } from '../support/environment.ts';
import { queryOnce } from '../support/postgres.ts';
import type { Service } from '../support/service.ts';
import { fixtureFile, type Recording, type Storage, unpackDataFolder } from './fixture.ts';

/** Gives the setting that points a service at a copy of the release's data. */
export async function restore(format: string, storage: Storage): Promise<Record<string, string>> {
  if (storage === 'embedded') {
    const folder = temporaryFolder();
    unpackDataFolder(format, folder);
    return { DATA_DIR: folder };
  }
  const database = await freshDatabase();
  await queryOnce(database.DATABASE_URL!, readFileSync(fixtureFile(format, 'server.sql'), 'utf8'));
  return database;
}

/** The release's settings. `apiUrl` gives each type of source its API, which is by default a closed port. */
export function settingsOf(
  { settings, senders }: Recording,
  apiUrl = (_type: string) => 'http://127.0.0.1:1',
): Record<string, string> {
  const apiUrls = Object.entries(senders).map(([name, { type }]) => [
    `SOURCES__${name.toUpperCase()}__API_URL`,
    apiUrl(type),
  ]);
  const local = { ADMIN_TOKEN, HOST: '127.0.0.1', PORT: '0', SHUTDOWN_DELAY: '0s' };
  return { ...settings, ...Object.fromEntries(apiUrls), ...local };
}

/** Migrates, and then holds the upgrade's position as a busy replica would. Gives a function that lets go. */
export async function holdUpgrade(database: Record<string, string>): Promise<() => Promise<void>> {
  const log = new Log(() => undefined);
  await (await openDatabase(readDatabaseSettings(database), DATABASE_OBJECTS, log)).close();
  const client = new pg.Client(database.DATABASE_URL);
  await client.connect();
  afterFile.defer(() => client.end());
  await client.query('BEGIN; SELECT FROM tangguh.upgrades FOR UPDATE');
  return async () => void (await client.query('COMMIT'));
}

export async function upgraded(service: Service): Promise<void> {
  await service.settled();
  const unfinished = 'SELECT FROM tangguh.upgrades WHERE finished_at IS NULL';
  await until(async () => expect(await service.sql(unfinished)).toEqual([]));
}

/** The messages written since the release stopped, as `<type> <id>`. */
export async function newMessages(service: Service, { stoppedAt }: Recording): Promise<string[]> {
  const rows = await service.sql(
    `SELECT event_type || ' ' || resource_id AS text FROM tangguh.messages WHERE created_at >= $1 ORDER BY 1`,
    [new Date(stoppedAt)],
  );
  return rows.map(({ text }) => text as string).sort();
}

/** Has one of the release's endpoints take every message. Run it before the migration. */
export const SUBSCRIBE_TO_ALL = `UPDATE tangguh.endpoints SET patterns = '{%}' WHERE 'order.paid' = ANY (event_types)`;
