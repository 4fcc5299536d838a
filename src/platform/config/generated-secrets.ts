import { randomBytes } from 'node:crypto';
import { existsSync, linkSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Environment, readEnvFile } from './variables.js';

export function secretsFile(dataDir: string): string {
  return join(dataDir, 'secrets.env');
}

/** Makes what an embedded database needs to run with no settings at all. Never overwrites. */
export function generateSecrets(dataDir: string): void {
  const file = secretsFile(dataDir);
  if (existsSync(file)) return;
  mkdirSync(dataDir, { recursive: true, mode: 0o700 });
  const names = ['ADMIN_TOKEN', 'ENCRYPTION_KEY', 'SOURCES__DEMO__SECRET'];
  const lines = names.map((name) => `${name}=${randomBytes(24).toString('hex')}\n`);
  // A hard link appears whole or not at all, and never replaces a file that another process wrote.
  const draft = `${file}.${process.pid}`;
  writeFileSync(draft, lines.join(''), { mode: 0o600, flush: true });
  using cleanUp = new DisposableStack();
  cleanUp.defer(() => rmSync(draft));
  linkSync(draft, file);
}

/** Adds the generated values, and the `demo` source, where the environment sets none. */
export function withGeneratedSecrets(environment: Environment, dataDir: string): Environment {
  const file = secretsFile(dataDir);
  if (!existsSync(file)) return environment;
  const generated = { ...readEnvFile(file), SOURCES__DEMO__TYPE: 'envelope' };
  const unset = Object.entries(generated).filter(([name]) => !environment[name]?.trim());
  return { ...environment, ...Object.fromEntries(unset) };
}
