import { once } from 'node:events';
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { parentPort, workerData } from 'node:worker_threads';
import { type Extension, PGlite } from '@electric-sql/pglite';
import { PGLiteSocketServer } from '@electric-sql/pglite-socket';
import type { EngineOptions } from './start.js';

interface NodeFileSystem {
  stream_ops: { fsync?: (stream: { nfd?: number; node: unknown }) => number };
  realPath(node: unknown): string;
}

const SETTINGS = ['fsync=on', 'wal_sync_method=fsync', 'shared_buffers=32MB'];

function syncPath(path: string): void {
  const descriptor = fs.openSync(path, 'r');
  fs.fsyncSync(descriptor);
  fs.closeSync(descriptor);
}

/** Creates it in another folder and then renames that, so that a first start that is cut short leaves no broken database. */
async function create(folder: string): Promise<void> {
  const draft = `${folder}.new`;
  fs.rmSync(draft, { recursive: true, force: true });
  await (await PGlite.create(draft)).close();
  for (const entry of fs.readdirSync(draft, { recursive: true, encoding: 'utf8' })) {
    syncPath(join(draft, entry));
  }
  syncPath(draft);
  fs.renameSync(draft, folder);
  syncPath(dirname(folder));
}

function addFsync({ NODEFS: files }: { NODEFS: NodeFileSystem }): void {
  files.stream_ops.fsync = ({ nfd, node }) => {
    if (nfd === undefined) syncPath(files.realPath(node));
    else fs.fsyncSync(nfd);
    return 0;
  };
}

/** As shipped, PGlite runs with `-F`, and its file system has no `fsync` at all. */
function openDurably(folder: string): Promise<PGlite> {
  // An extension runs before PostgreSQL does, so that recovery after a crash is synced too.
  const fsync: Extension = {
    name: 'fsync',
    setup: async (_, options: { preRun: unknown[] }) => ({
      emscriptenOpts: { ...options, preRun: [...options.preRun, addFsync] },
    }),
  };
  return PGlite.create(folder, {
    extensions: { fsync },
    startParams: [
      ...PGlite.defaultStartParams.filter((parameter) => parameter !== '-F'),
      ...SETTINGS.flatMap((setting) => ['-c', setting]),
    ],
  });
}

const { folder, socket } = workerData as EngineOptions;
if (!fs.existsSync(folder)) await create(folder);
const db = await openDurably(folder);
// The pool holds one connection, but may open the next before the last is seen to be closed.
const server = new PGLiteSocketServer({ db, path: socket, maxConnections: 2 });
await server.start();

if (parentPort) {
  parentPort.postMessage('ready');
  await once(parentPort, 'message');
  await server.stop();
  await db.close();
  parentPort.postMessage('stopped');
}
