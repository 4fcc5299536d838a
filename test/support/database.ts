import { randomBytes } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, inject } from 'vitest';
import { afterFile } from './clean-up.ts';
import { createDatabase } from './postgres.ts';

const postgres = inject('postgres');

export const hasServer = postgres !== undefined;

/** A suite on concurrency or faults, which the embedded database's one connection cannot show. */
export function describeOnServer(name: string, suite: () => void): void {
  if (!hasServer) console.warn(`Skipped, needs a server: ${name}`);
  describe.skipIf(!hasServer)(`${name} (needs a server)`, suite);
}

/** An empty folder that is removed after the file's tests. */
export function temporaryFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'tangguh-test-'));
  afterFile.defer(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** The setting that points a service at a new, empty database. */
export async function freshDatabase(): Promise<Record<string, string>> {
  if (!postgres) return { DATA_DIR: temporaryFolder() };
  const name = `${postgres.prefix}_${randomBytes(4).toString('hex')}`;
  return { DATABASE_URL: await createDatabase(postgres.url, name) };
}
