import { once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { basename, join } from 'node:path';

/**
 * Locks a folder against other processes, and gives the function that unlocks it. Each process listens
 * on a socket and writes the socket's path to a claim file. Then it connects to the sockets of the other
 * claims. The kernel closes a socket even after a crash, so one that answers belongs to a live process.
 */
export async function lockFolder(folder: string, socketFolder: string): Promise<() => void> {
  const socket = join(socketFolder, 'lock');
  const server = createServer((peer) => peer.destroy()).unref();
  await once(server.listen(socket), 'listening');

  const claims = join(folder, 'claims');
  const own = join(claims, basename(socketFolder));
  mkdirSync(claims, { recursive: true, mode: 0o700 });
  writeFileSync(own, socket);
  const release = (): void => {
    rmSync(own, { force: true });
    server.close();
  };

  for (const claim of readdirSync(claims).map((name) => join(claims, name))) {
    if (claim === own) continue;
    if (await isListening(readFileSync(claim, 'utf8'))) {
      release();
      throw new Error(`DATA_DIR ${folder} is in use by another Tangguh process`);
    }
    rmSync(claim, { force: true });
  }
  return release;
}

async function isListening(path: string): Promise<boolean> {
  if (!path) return false;
  using cleanUp = new DisposableStack();
  const probe = cleanUp.adopt(connect({ path }), (socket) => socket.destroy());
  try {
    await once(probe, 'connect');
    return true;
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    return code !== 'ECONNREFUSED' && code !== 'ENOENT';
  }
}
