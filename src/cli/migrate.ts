// The modules define the routines that are created along with the migrations.
import '../server.js';
import { readDatabaseSettings } from '../config/settings.js';
import { readEnvironment } from '../config/variables.js';
import { openDatabase } from '../database/open.js';
import { Log } from '../observability/log.js';

export async function migrate(): Promise<void> {
  const log = new Log();
  const database = await openDatabase(readDatabaseSettings(readEnvironment()), log);
  await database.close();
  log.info({}, 'the database is up to date');
}
