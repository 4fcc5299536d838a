import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import type { DatabaseTarget } from '../database.js';
import { lockFolder } from './lock.js';

export interface EngineOptions {
  folder: string;
  socket: string;
}

/** Starts PGlite on a thread of its own, behind a socket that only this user can reach. */
export async function startEmbedded(dataDir: string): Promise<DatabaseTarget> {
  const socketFolder = mkdtempSync(join(tmpdir(), 'tangguh-'));
  process.once('exit', () => rmSync(socketFolder, { recursive: true, force: true }));
  const unlock = await lockFolder(dataDir, socketFolder);

  const workerData: EngineOptions = {
    folder: join(dataDir, 'postgres'),
    socket: join(socketFolder, '.s.PGSQL.5432'),
  };
  const engine = new Worker(new URL('./engine.js', import.meta.url), { workerData });
  await once(engine, 'message');

  return {
    url: `postgres://postgres@/postgres?host=${encodeURIComponent(socketFolder)}&port=5432&sslmode=disable`,
    poolSize: 1,
    async stop() {
      engine.postMessage('stop');
      await once(engine, 'message');
      await engine.terminate();
      unlock();
    },
  };
}
