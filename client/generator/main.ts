// Writes src/generated from the OpenAPI document of a server on a throwaway embedded database.
import { mkdtempDisposableSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { readConfiguration } from '../../dist/src/configuration.js';
import { Log } from '../../dist/src/platform/logging/log.js';
import { startServer } from '../../dist/src/server.js';
import type { ApiDocument } from './document.ts';
import { generate } from './generate.ts';

using folder = mkdtempDisposableSync(join(tmpdir(), 'tangguh-client-'));
const environment = { DATA_DIR: folder.path, HOST: '127.0.0.1', PORT: '0' };
const server = await startServer(await readConfiguration(environment), { log: new Log(() => {}) });
try {
  const document = (await (await fetch(`${server.url}/openapi.json`)).json()) as ApiDocument;
  for (const [path, text] of await generate(document)) writeFileSync(path, text);
} finally {
  await server.stop();
}
