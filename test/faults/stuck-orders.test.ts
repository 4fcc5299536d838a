import { describe, expect, test } from 'vitest';
import { subscribe } from '../delivery/receiver.ts';
import { until } from '../support/client.ts';
import { describeOnServer } from '../support/database.ts';
import { envelope } from '../support/events.ts';
import { expectSameFromNothing } from '../support/from-nothing.ts';
import { type Service, useService } from '../support/service.ts';
import { SHOP } from './support/load.ts';
import { holdLock } from './support/locks.ts';

// What one order that is locked, hot or huge does to the others, and that it is projected all the same.

let made = 0;
const payment = (order_id: string, more = {}) =>
  envelope(
    'payment.succeeded',
    { id: `pay_${++made}`, order_id, amount: 10, currency: 'USD', ...more },
    made,
  );
const order = (id: string, more = {}) =>
  envelope('order.updated', { id, currency: 'USD', ...more }, ++made);
const text = (megabytes: number) => 'x'.repeat(megabytes * 2 ** 20);

async function sendAll(service: Service, events: object[]): Promise<void> {
  const queue = events.values();
  const sender = async () => {
    for (const event of queue) expect((await service.send('shop', event)).status).toBe(202);
  };
  await Promise.all(Array.from({ length: 32 }, sender));
}

const expectPaid = (service: Service, id: string, amount_paid: string) =>
  until(async () => expect(await service.get(`/v1/orders/${id}`)).toMatchObject({ amount_paid }));

describeOnServer('an order that is locked or far behind', () => {
  const service = useService(SHOP);
  const lock = (statement: string) => holdLock(service.environment.DATABASE_URL!, statement);
  const stalls = async () => {
    await service.sql(`UPDATE tangguh.work SET received_at = now() - interval '1 min'`);
    return (await service.get('/v1/stats')).stalls;
  };

  test('a locked row delays only its own events, and is named', async () => {
    await service.play('shop', payment('locked'));
    const release = await lock(`SELECT FROM tangguh.resources WHERE id = 'locked' FOR UPDATE`);
    const first = payment('locked');
    await service.send('shop', first);
    const others = Array.from({ length: 30 }, (_, n) => `other-${n}`);
    await sendAll(
      service,
      others.flatMap((id) => [payment(id), payment('locked')]),
    );

    for (const id of others) await expectPaid(service, id, '10.00');
    await until(async () =>
      expect(await stalls()).toMatchObject([
        { cause: 'locked', order_id: 'locked', event_id: first.event_id },
      ]),
    );
    expect((await service.api('GET', '/metrics')).text).toMatch(
      /stall_seconds\{cause="locked"\} 6\d/,
    );

    await release();
    await expectPaid(service, 'locked', '320.00');
    expect(await stalls()).toEqual([]);
  });

  test('a session that waits for a locked row is not taken for a lock on its table', async () => {
    await service.play('shop', payment('awaited'));
    const statement = `SELECT FROM tangguh.resources WHERE id = 'awaited' FOR UPDATE`;
    const release = await lock(statement);
    const waiter = lock(statement);
    const waiting = `SELECT FROM pg_stat_activity WHERE wait_event_type = 'Lock' AND query LIKE '%awaited%'`;
    await until(async () => expect(await service.sql(waiting)).not.toEqual([]));
    await service.send('shop', payment('awaited'));

    await until(async () =>
      expect(await stalls()).toMatchObject([{ cause: 'locked', order_id: 'awaited' }]),
    );
    await release();
    const releaseWaiter = await waiter;
    await releaseWaiter();
    await service.settled();
  });

  test('a locked table is named', async () => {
    const release = await lock('LOCK tangguh.movement_rows');
    await sendAll(service, [payment('a'), payment('b')]);
    const details = expect.stringContaining('tangguh.movement_rows is locked');
    expect(await stalls()).toMatchObject([{ cause: 'table_locked', details }]);
    await release();
    await service.settled();
  });

  test('a locked table that projection does not need hides no other lock', async () => {
    await service.play('shop', payment('hidden', { id: 'moved' }));
    await lock(
      `LOCK tangguh.rejections; SELECT FROM tangguh.movement_rows WHERE order_id = 'hidden' FOR UPDATE`,
    );
    await sendAll(service, [payment('hidden', { id: 'moved', amount: 20 })]);
    await sendAll(service, [payment('beside')]);
    await expectPaid(service, 'beside', '10.00');
    await until(async () =>
      expect(await service.sql('SELECT track FROM tangguh.work')).toEqual([{ track: 'retry' }]),
    );
  });

  test('a backlog lets the orders behind it pass', async () => {
    const projectLater = await withoutProjector(service);
    await sendAll(
      service,
      Array.from({ length: 2500 }, () => payment('hot')),
    );
    await sendAll(service, [payment('behind')]);
    await projectLater();

    await expectPaid(service, 'hot', '25000.00');
    const [{ passed }] = await service.sql(`
      SELECT count(*)::int AS passed FROM tangguh.outcomes WHERE order_id = 'hot'
        AND processed_at > (SELECT processed_at FROM tangguh.outcomes WHERE order_id = 'behind')`);
    expect(passed).toBeGreaterThan(1000);
  });

  test('an edit of a very large order gives what its events make from nothing', async () => {
    await service.play('shop', order('hot', { amount: 20_000, amount_paid: 25_500 }));
    expect(await service.get('/v1/orders/hot')).toMatchObject({
      amount_paid: '25500.00',
      fulfillable: true,
      attention: ['overpaid'],
    });
    await expectSameFromNothing(service);
  });
});

/** Keeps new events from being claimed, as after an outage, until the result restarts the service. */
async function withoutProjector(service: Service) {
  await service.sql(`ALTER TABLE tangguh.work ALTER retry_at SET DEFAULT now() + interval '55 s'`);
  return async () => {
    await service.restart();
    await service.sql(
      'ALTER TABLE tangguh.work ALTER retry_at DROP DEFAULT; UPDATE tangguh.work SET retry_at = NULL',
    );
  };
}

describe('large metadata', () => {
  const service = useService(SHOP);

  test('that each of many events repeats is projected, with every message', async () => {
    await subscribe(service, { event_types: ['order.*'], rate_limit: 1 });
    const projectLater = await withoutProjector(service);
    for (let n = 1; n <= 30; n++)
      await service.send('shop', order('huge', { amount_paid: n, notes: text(0.5) }));
    await projectLater();
    await service.settled();

    expect(await service.get('/v1/orders/huge')).toMatchObject({
      amount_paid: '30.00',
      revision: 30,
    });
    expect(
      await service.sql(`SELECT FROM tangguh.messages WHERE event_type = 'order.paid'`),
    ).toHaveLength(30);
    await expectSameFromNothing(service);
  });

  test('stops growing at a limit, and the money of its order still counts', async () => {
    const events = [1, 2, 3, 4, 5].map((n) => order('growing', { [`notes_${n}`]: text(3.5) }));
    await service.play('shop', ...events, payment('growing'));

    expect(await service.get(`/v1/events/shop/${events[4]!.event_id}`)).toMatchObject({
      status: 'failed',
      details: 'the order would have over 16 MiB of metadata',
    });
    await expectPaid(service, 'growing', '10.00');
  });
});
