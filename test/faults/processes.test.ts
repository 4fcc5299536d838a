import { expect, test } from 'vitest';
import { until } from '../support/client.ts';
import { describeOnServer, freshDatabase } from '../support/database.ts';
import { environmentOf } from '../support/environment.ts';
import { expectApplied, invoicePaid, Load, serve, SHOP } from './support/load.ts';
import { webhook, Wire } from './support/wire.ts';

test.concurrent.for([
  ['SIGTERM', 0],
  ['SIGKILL', null],
] as const)('after %s under load, every 2xx is projected', async ([signal, code]) => {
  const environment = environmentOf(SHOP, await freshDatabase());
  const first = await serve(environment);
  const load = new Load(first.client);
  await load.gained(100);

  expect(await first.program.stop(signal)).toBe(code);
  await load.stop();

  expect(load.statuses).toEqual(new Set([202, 0]));
  const second = await serve(environment);
  await expectApplied(second.client, load.acknowledged);
  await second.program.stop();
});

test.concurrent('draining fails readiness, goes on serving, and ends what it began', async () => {
  const settings = { ...(await freshDatabase()), SHUTDOWN_DELAY: '3s' };
  const { program, client } = await serve(environmentOf(SHOP, settings));
  const request = webhook(client.sign('shop', invoicePaid()));
  const slow = new Wire(client.url).write(request.slice(0, -1));
  const idle = new Wire(client.url).write(webhook(client.sign('shop', invoicePaid())));
  const unused = new Wire(client.url);
  await until(() => expect(idle.statuses).toEqual([202]));

  const exited = program.stop();
  await until(async () => expect((await client.fetch('/health/ready')).text).toContain('draining'));
  const served = await client.send('shop', invoicePaid());
  expect([served.status, served.headers.get('connection')]).toEqual([202, 'close']);
  expect((await client.fetch('/health/live')).status).toBe(200);

  await idle.closed;
  await expect(client.fetch('/health/live')).rejects.toThrow('fetch failed');
  await slow.write(request.slice(-1)).closed;
  expect(slow.statuses).toEqual([202]);
  unused.socket.destroy();
  expect(await exited).toBe(0);
});

describeOnServer('replicas', () => {
  test.concurrent('three that start at once on an empty database all start', async () => {
    const environment = environmentOf(SHOP, await freshDatabase());
    const replicas = await Promise.all([1, 2, 3].map(() => serve(environment)));

    for (const { client } of replicas) await client.play('shop', invoicePaid());
    const migrators = replicas.filter(({ program }) => program.stdout.includes('"migrated"'));
    expect(migrators).toHaveLength(1);
    await Promise.all(replicas.map(({ program }) => program.stop()));
  });
});
