import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { until } from '../support/client.ts';
import { describeOnServer } from '../support/database.ts';
import { environmentOf } from '../support/environment.ts';
import { Cluster, postgresPrograms, queryOnce } from '../support/postgres.ts';
import { Service } from '../support/service.ts';
import { expectApplied, expectUnavailable, invoicePaid, Load, SHOP } from './support/load.ts';

const service = new Service();
let cluster: Cluster;

async function set(name: string, value: string): Promise<void> {
  await queryOnce(cluster.url, `ALTER SYSTEM SET ${name} = '${value}'`);
  cluster.control('reload');
  await until(async () => expect(await service.sql(`SHOW ${name}`)).toEqual([{ [name]: value }]));
}

/** Ends the wait of each commit that is on this server alone, once there is one. */
async function interruptCommits(how: 'cancel' | 'terminate'): Promise<void> {
  const interrupt = `SELECT pg_${how}_backend(pid) FROM pg_stat_activity WHERE wait_event = 'SyncRep'`;
  await until(async () => expect(await queryOnce(cluster.url, interrupt)).not.toEqual([]));
}

const ready = () => until(async () => expect((await service.fetch('/health')).status).toBe(200));

describeOnServer('a server that does not wait for its disk unless told to', () => {
  describe.runIf(postgresPrograms())('and that the test may stop', () => {
    beforeAll(async () => {
      cluster = await Cluster.create({
        synchronous_commit: 'off',
        wal_writer_delay: '10s',
        // This would hide the warning that is the only sign of a commit which did not reach the standby.
        client_min_messages: 'error',
      });
      await service.start(
        environmentOf(SHOP, { DATABASE_URL: cluster.url, DELIVERY_TIMEOUT: '1s' }),
      );
    });
    afterAll(async () => {
      await service.stop();
      cluster.remove();
    });

    test.each(['immediate', 'fast'])('a stop (%s) under load loses no 2xx', async (mode) => {
      const load = new Load(service);
      await load.gained(50);
      await cluster.controlInBackground('-m', mode, 'stop');
      expectUnavailable(await service.send('shop', invoicePaid()));
      await cluster.controlInBackground('start');
      await load.gained(20);
      await load.stop();

      expect(load.statuses).toEqual(new Set([202, 503]));
      await expectApplied(service, load.acknowledged);
    });

    test('while it refuses writes, senders get 503, duplicates too', async () => {
      const known = invoicePaid();
      await service.play('shop', known);
      await set('default_transaction_read_only', 'on');

      expectUnavailable(await service.send('shop', invoicePaid()));
      expectUnavailable(await service.send('shop', known));
      expect((await service.fetch('/health/ready')).status).toBe(503);
      await service.get('/v1/invoices');

      await set('default_transaction_read_only', 'off');
      await ready();
      await service.play('shop', invoicePaid());
    });

    describe('with its synchronous standby away', () => {
      const attemptsAt = (id: string) =>
        service.logs.filter(({ msg, event_id }) => msg === 'attempt' && event_id === id);
      beforeAll(
        async () =>
          void (await service.api('POST', '/v1/endpoints', {
            url: service.url,
            event_types: ['own.*'],
          })),
      );

      const ways = {
        webhook: (event: object) => service.send('shop', event),
        API: (event: object) => service.api('POST', '/v1/events/shop', event),
        message: ({ event_id, resource }) =>
          service.api('POST', '/v1/messages', { event_id, event_type: 'own.news', resource }),
      };

      test.each([
        ['cancel', 'webhook'],
        ['cancel', 'message'],
        ['terminate', 'webhook'],
        ['terminate', 'API'],
        ['terminate', 'message'],
      ] as const)('no 2xx for an event that is not there: %s, by %s', async (how, way) => {
        await set('synchronous_standby_names', 'absent');
        const event = invoicePaid();
        // The checkpointer is what tells the backends that commits must wait.
        await queryOnce(cluster.url, 'CHECKPOINT');

        const [first] = await Promise.all([ways[way](event), interruptCommits(how)]);
        expectUnavailable(first);
        expectUnavailable(await ways[way](event));
        expect(attemptsAt(event.event_id)).toEqual([]);

        await set('synchronous_standby_names', '');
        await until(async () => expect((await ways[way](event)).body.duplicate).toBe(true));
        await service.settled();
        if (way === 'message')
          await until(() => expect(attemptsAt(event.event_id)).toHaveLength(1));
      });
    });
  });
});
