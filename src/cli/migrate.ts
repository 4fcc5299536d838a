import { DATABASE_OBJECTS } from '../database-objects.js';
import { readDatabaseSettings } from '../platform/config/settings.js';
import { readEnvironment } from '../platform/config/variables.js';
import { openDatabase } from '../platform/database/open.js';
import { Log } from '../platform/logging/log.js';

export async function migrate(): Promise<void> {
  const log = new Log();
  const settings = readDatabaseSettings(readEnvironment());
  await (await openDatabase(settings, DATABASE_OBJECTS, log)).close();
  log.info({}, 'the database is up to date');
}
