// Starts a Tangguh of its own for an example, on the embedded database in a temporary folder.
import { execFile, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { Tangguh } from '#tangguh-client';

const MAIN = fileURLToPath(new URL('../dist/src/main.js', import.meta.url));

/** Its gateway is a source named `stripe`, which has no API key and so calls nobody. */
export async function startTangguh() {
  const cwd = mkdtempSync(join(tmpdir(), 'tangguh-example-'));
  const env = {
    PORT: '0',
    ADMIN_TOKEN: randomBytes(24).toString('hex'),
    SOURCES__STRIPE__TYPE: 'stripe',
    SOURCES__STRIPE__SECRET: `whsec_${randomBytes(24).toString('hex')}`,
    SOURCES__STRIPE__API_URL: 'http://127.0.0.1:9',
  };
  const child = spawn(process.execPath, [MAIN, 'serve'], { cwd, env });
  const exited = once(child, 'close');
  let errors = '';
  child.stderr.on('data', (text) => (errors += text));

  const url = await new Promise((resolve, reject) => {
    createInterface(child.stdout).on('line', (line) => {
      if (line.includes('"msg":"ready"')) resolve(JSON.parse(line).url);
    });
    void exited.then(() => reject(new Error(`Tangguh did not start: ${errors}`)));
  });
  const admin = new Tangguh({ url, token: env.ADMIN_TOKEN });
  const stop = () => (child.kill(), exited);

  return {
    admin,
    databaseFolder: join(cwd, 'data', 'postgres'),
    stop,
    /** What an application needs to connect: the URL, and the token of a key of its own. */
    async accessFor(name, role) {
      return { url, token: (await admin.keys.create({ name, role })).token };
    },
    /** Has the gateway send a webhook, with `tangguh send stripe`. */
    async send(command) {
      console.log(`$ tangguh send stripe ${command}`);
      const args = [MAIN, 'send', 'stripe', ...command.split(' ')];
      await promisify(execFile)(process.execPath, args, { cwd, env: { ...env, TANGGUH_URL: url } });
    },
    async [Symbol.asyncDispose]() {
      await stop();
      rmSync(cwd, { recursive: true });
    },
  };
}
