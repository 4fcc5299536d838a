import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { temporaryFolder } from '../support/database.ts';
import { environmentOf } from '../support/environment.ts';
import { tangguh } from '../support/process.ts';
import { expectApplied, invoicePaid, Load, serve, SHOP } from './support/load.ts';

const TRACER = fileURLToPath(new URL('support/trace-fsync.cjs', import.meta.url));

test('the embedded database syncs each commit, has one owner, and survives kill -9', async () => {
  const trace = join(temporaryFolder(), 'synced');
  const synced = (pattern: RegExp) => readFileSync(trace, 'utf8').match(pattern)?.length ?? 0;
  const environment = environmentOf(SHOP, {
    DATA_DIR: temporaryFolder(),
    NODE_OPTIONS: `--require ${JSON.stringify(TRACER)}`,
    FSYNC_TRACE: trace,
  });
  const expectLocked = async () => {
    const { code, stderr } = await tangguh(['serve'], environment);
    expect([code, stderr]).toEqual([2, expect.stringContaining('in use by another Tangguh')]);
  };

  const first = await serve(environment);
  for (let count = 0; count < 10; count++) {
    await first.client.settled();
    writeFileSync(trace, '');
    await first.client.send('shop', invoicePaid());
    expect(synced(/pg_wal.[\dA-F]{24}/g)).toBeGreaterThan(0);
  }
  await expectLocked();

  const load = new Load(first.client);
  await load.gained(100);
  await first.program.stop('SIGKILL');
  await load.stop();

  writeFileSync(trace, '');
  const second = await serve(environment);
  // Recovery ends in a checkpoint, after which the log no longer protects what it wrote.
  expect(synced(/pg_control/g)).toBeGreaterThan(0);
  await expectApplied(second.client, load.acknowledged);
  await expectLocked();
  expect(await second.program.stop()).toBe(0);
}, 120_000);
