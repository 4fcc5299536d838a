// Starts a Tangguh of its own for the example, on the embedded database in a temporary folder.
import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';

const MAIN = fileURLToPath(new URL('../../dist/src/main.js', import.meta.url));

export async function startTangguh(settings) {
  const cwd = mkdtempSync(join(tmpdir(), 'bookshop-'));
  const ADMIN_TOKEN = randomBytes(24).toString('hex');
  const env = { PORT: '0', ADMIN_TOKEN, ...settings };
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

  return {
    url,
    async api(method, path, body) {
      const headers = { authorization: `Bearer ${ADMIN_TOKEN}` };
      const answer = await fetch(url + path, {
        method,
        headers,
        ...(body && { body: JSON.stringify(body) }),
      });
      if (!answer.ok) throw new Error(await answer.text());
      return answer.json();
    },
    async [Symbol.asyncDispose]() {
      child.kill();
      await exited;
      rmSync(cwd, { recursive: true });
    },
  };
}
