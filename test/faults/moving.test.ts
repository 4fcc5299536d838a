import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { describeOnServer, freshDatabase, temporaryFolder } from '../support/database.ts';
import { environmentOf } from '../support/environment.ts';
import { envelope } from '../support/events.ts';
import { postgresPrograms } from '../support/postgres.ts';
import { tangguh } from '../support/process.ts';
import { Service } from '../support/service.ts';
import { invoicePaid, SHOP } from './support/load.ts';

const odd = invoicePaid({ order_id: 'a "b", \\ (c)', note: '\u0000 \ud800 é' });
const large = [1, 2, 3].map(() => ({ ...invoicePaid(), padding: 'x'.repeat(1_500_000) }));
const PATHS = [
  'events',
  'invoices',
  'orders',
  'movements',
  'totals',
  'endpoints',
  'deliveries',
  `events/shop/${odd.event_id}`,
];

async function start(database: Record<string, string>) {
  const service = await new Service().start(environmentOf(SHOP, database));
  onTestFinished(() => service.stop());
  return service;
}

async function fill(service: Service) {
  await service.api('POST', '/v1/endpoints', { url: service.url, enabled: false });
  await service.play('shop', odd, odd, ...large, envelope('invoice.paid', { id: 1, amount: -1 }));
  return contents(service);
}

async function contents(service: Service) {
  const { events, deliveries } = await service.get('/v1/stats');
  const raw = await service.api('GET', `/v1/events/shop/${odd.event_id}/raw`);
  return [
    events,
    deliveries,
    raw.text,
    await Promise.all(PATHS.map((path) => service.get(`/v1/${path}`))),
  ];
}

async function expectToGoOn(service: Service, before: unknown) {
  expect(await contents(service)).toEqual(before);
  expect((await service.send('shop', odd)).body.duplicate).toBe(true);
  await service.play('shop', invoicePaid());
  expect((await service.get('/v1/stats')).events.applied).toBe(5);
  await expect(service.sql('DELETE FROM tangguh.events')).rejects.toThrow('append-only');
}

describeOnServer('moving the data', () => {
  test('move-to-server copies a stopped embedded database into an unused one', async () => {
    const [folder, server] = [{ DATA_DIR: temporaryFolder() }, await freshDatabase()];
    const move = () => tangguh(['move-to-server'], { ...folder, ...server });
    const embedded = await start(folder);
    const before = await fill(embedded);
    expect((await move()).stderr).toContain('in use by another Tangguh process');
    await embedded.stop();

    expect(await move()).toMatchObject({ code: 0, stdout: expect.stringContaining('5 events') });
    await expectToGoOn(await start(server), before);
    expect(await move()).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('in use already'),
    });
  }, 120_000);

  // pg_dump reads no server that is newer than itself.
  test.skipIf(process.env.TEST_DATABASE_URL)(
    'a dump of the schema restores all of it',
    async () => {
      const [old, fresh] = [await freshDatabase(), await freshDatabase()];
      const before = await fill(await start(old));
      const file = join(temporaryFolder(), 'tangguh.dump');
      const run = (name: string, ...args) =>
        promisify(execFile)(join(postgresPrograms()!, name), args);

      await run(
        'pg_dump',
        '--format=custom',
        '--schema=tangguh',
        `--file=${file}`,
        old.DATABASE_URL,
      );
      await run(
        'pg_restore',
        '--single-transaction',
        '--no-owner',
        `--dbname=${fresh.DATABASE_URL}`,
        file,
      );
      await expectToGoOn(await start(fresh), before);
    },
  );
});
