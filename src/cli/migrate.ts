// The modules define the routines that are created along with the migrations.
import { readDatabaseSettings } from '../platform/config/settings.js';
import { readEnvironment } from '../platform/config/variables.js';
import { openDatabase } from '../platform/database/open.js';
import { Log } from '../platform/logging/log.js';
import '../server.js';

export async function migrate(): Promise<void> {
  const log = new Log();
  const database = await openDatabase(readDatabaseSettings(readEnvironment()), log);
  await database.close();
  log.info({}, 'the database is up to date');
}
