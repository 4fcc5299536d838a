import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { until } from './support/client.ts';
import { freshDatabase, temporaryFolder } from './support/database.ts';
import { Program, tangguh } from './support/process.ts';

describe('with no settings at all', () => {
  const folder = temporaryFolder();
  const secrets = join(folder, 'data', 'secrets.env');
  let server: Program;
  let url: string;

  beforeAll(async () => {
    server = new Program(['serve'], { PORT: '0' }, folder);
    url = await server.ready();
  });
  afterAll(async () => expect(await server.stop()).toBe(0));

  test('it serves on loopback and says what to do next, without showing a secret', async () => {
    await until(() => expect(server.stderr).toContain('tangguh demo'));

    expect(url).toMatch(/^http:\/\/127\.0\.0\.1:/);
    expect(statSync(secrets).mode & 0o777).toBe(0o600);
    const values = readFileSync(secrets, 'utf8').match(/(?<==).+/g)!;
    expect(values).toHaveLength(3);
    for (const value of values) expect(server.stdout + server.stderr).not.toContain(value);
  });

  test('the demo shows a duplicate, a late event and a forgery handled', async () => {
    const { code, stdout } = await tangguh(['demo'], { TANGGUH_URL: url }, folder);

    expect(code).toBe(0);
    expect(stdout).toMatch(/comes again +200 duplicate/);
    expect(stdout).toMatch(/comes late +202 queued, then stale/);
    expect(stdout).toMatch(/forges a refund +401 invalid_signature/);
    expect(stdout).toMatch(/payment_status +paid\n.*\n +amount_paid +89000\.00/);
    expect(stdout).toMatch(/fulfillable +true/);
  });

  test('a made-up event needs no --live', async () => {
    const sent = await tangguh(['send', 'demo', 'payment.succeeded'], { TANGGUH_URL: url }, folder);
    expect(sent).toMatchObject({ code: 0, stdout: expect.stringMatching(/^202 queued/) });
  });
});

test('a wrong setting in .env ends the process and is named', async () => {
  const folder = temporaryFolder();
  writeFileSync(join(folder, '.env'), '\ufeffSOURCES__SHOP__TIPE=stripe\r\n');

  const { code, stderr } = await tangguh(['serve'], {}, folder);

  expect(code).toBe(2);
  expect(stderr).toContain('SOURCES__SHOP__TIPE is not a setting');
});

test('migrate brings a database up to date once', async () => {
  const database = await freshDatabase();

  const first = await tangguh(['migrate'], database);
  const second = await tangguh(['migrate'], database);

  expect([first.code, second.code]).toEqual([0, 0]);
  expect(first.stdout).toContain('"migrated"');
  expect(second.stdout).not.toContain('"migrated"');
});
