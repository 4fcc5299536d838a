import { readSources } from './ingestion/sources/read-sources.js';
import { Sources } from './ingestion/sources/sources.js';
import { generateSecrets, withGeneratedSecrets } from './platform/config/generated-secrets.js';
import { readDatabaseSettings, readSettings, Settings } from './platform/config/settings.js';
import type { Environment } from './platform/config/variables.js';

export interface Configuration {
  settings: Settings;
  sources: Sources;
}

/** What a server runs with. For the embedded database, it generates the secrets that are not set. */
export async function readConfiguration(given: Environment): Promise<Configuration> {
  const { url, dataDir } = readDatabaseSettings(given);
  if (!url) generateSecrets(dataDir);
  const environment = url ? given : withGeneratedSecrets(given, dataDir);
  return { settings: readSettings(environment), sources: await readSources(environment) };
}
