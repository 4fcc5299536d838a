// A worker thread that times a GET of each URL that it is sent. The main thread is the network, the
// senders and the receivers, so a time that it took could be its own delay.
import { parentPort } from 'node:worker_threads';
import { request } from 'undici';

const port = parentPort!;
port.on('message', async (url: string) => {
  const started = performance.now();
  const status = await request(url, { signal: AbortSignal.timeout(10_000) })
    .then(({ statusCode, body }) => body.dump().then(() => statusCode))
    .catch(() => 0);
  port.postMessage({ url, status, milliseconds: performance.now() - started });
});
