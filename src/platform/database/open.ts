import { setTimeout as sleep } from 'node:timers/promises';
import type { DatabaseSettings } from '../config/settings.js';
import type { Log } from '../logging/log.js';
import { messageOf } from '../values/refusal.js';
import type { DatabaseObjects } from './database-objects.js';
import { Database } from './database.js';
import { startEmbedded } from './embedded/start.js';
import { meansUnavailable, sqlState } from './errors.js';
import { migrate } from './migrate.js';

const MAX_CONNECT_TRIES = 30;

/** Connects and migrates. A server that is still starting is waited for; a wrong login is not. */
export async function openDatabase(
  settings: DatabaseSettings,
  objects: DatabaseObjects,
  log: Log,
): Promise<Database> {
  const { url, poolSize, dataDir } = settings;
  const target = url ? { url, poolSize } : await startEmbedded(dataDir);
  for (let tries = 1; ; tries++) {
    const database = new Database(target, objects);
    try {
      await database.source.initialize();
      for (const name of await migrate(database)) log.info({ name }, 'migrated');
      return database;
    } catch (error) {
      const state = sqlState(error);
      // Connection errors, a deadlock, too many connections, and a server that starts or stops.
      const temporary = state
        ? /^(08|40P01|53300|57P)/.test(state)
        : meansUnavailable(error) || !database.source.isInitialized;
      await database.close();
      if (!url || !temporary || tries === MAX_CONNECT_TRIES) {
        const name = url ? 'DATABASE_URL' : 'DATA_DIR';
        throw new Error(`cannot use the database of ${name}: ${messageOf(error)}`, {
          cause: error,
        });
      }
      if (tries === 1) log.warn({ details: messageOf(error) }, 'waiting for DATABASE_URL');
      await sleep(1000);
    }
  }
}
