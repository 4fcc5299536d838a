import { describe, expect, test } from 'vitest';
import { until } from './support/client.ts';
import { describeOnServer } from './support/database.ts';
import { envelope } from './support/events.ts';
import { useReplica, useService } from './support/service.ts';

const times = <Item>(count: number, make: (index: number) => Item) =>
  Array.from({ length: count }, (_, index) => make(index));

describeOnServer('two replicas with pools of 2', () => {
  const first = useService({ shop: { TYPE: 'envelope' } }, { DATABASE_POOL_SIZE: '2' });
  const replicas = [first, useReplica(first)];

  async function sendAtOnce(events: object[]) {
    const answers = await Promise.all(events.map((e, n) => replicas[n % 2].send('shop', e)));
    await first.settled();
    expect(answers.filter(({ body }) => !body.ok)).toEqual([]);
    return answers;
  }

  test('of 40 copies at once, one is not a duplicate', async () => {
    for (let round = 0; round < 5; round++) {
      const event = envelope('invoice.paid', { id: `copied-${round}` });
      const answers = await sendAtOnce(times(40, () => event));

      expect(answers.filter(({ body }) => !body.duplicate)).toHaveLength(1);
      expect((await first.get(`/v1/events/shop/${event.event_id}`)).receipts).toHaveLength(40);
      expect((await first.get(`/v1/invoices/shop/copied-${round}`)).revision).toBe(1);
    }
  });

  test('two first events for a resource at once make one resource, with both', async () => {
    for (let round = 0; round < 30; round++) {
      const id = `raced-${round}`;
      await sendAtOnce([
        envelope('invoice.open', { id, amount: 5 }, 0),
        envelope('invoice.paid', { id }, 10),
      ]);
      expect((await first.get(`/v1/invoices?id=${id}`)).data).toMatchObject([
        { status: 'paid', amount: '5', revision: 2 },
      ]);
    }
  });

  test('payments and order events for the same orders neither hang nor fail', async () => {
    const orders = times(20, (n) => `order-${n}`);
    for (let round = 0; round < 5; round++) {
      const eventsOf = (id: string) => [
        envelope('payment.succeeded', { id: `${id}-a${round}`, order_id: id, amount: 10 }),
        envelope('payment.succeeded', { id: `${id}-b${round}`, order_id: id, amount: 10 }),
        envelope('order.updated', { id, amount: 100, version: round }),
      ];
      await sendAtOnce([...orders, ...orders.toReversed()].flatMap(eventsOf));
    }

    for (const id of orders) {
      expect(await first.get(`/v1/orders/${id}`)).toMatchObject({
        payment_status: 'paid',
        amount_paid: '100',
      });
    }
    expect((await first.get('/v1/stats')).events).toMatchObject({ failed: 0, pending: 0 });
  });
});

describe('an event whose projection throws', () => {
  const service = useService({ shop: { TYPE: 'envelope' } });

  test('fails alone after its retries, and a resend queues it again', async () => {
    await service.sql(`ALTER TABLE tangguh.resources ADD CONSTRAINT cursed CHECK (id <> 'in_7')`);
    const events = times(20, (n) => envelope('invoice.paid', { id: `in_${n}` }));
    const cursed = `/v1/events/shop/${events[7].event_id}`;

    const answers = await Promise.all(events.map((event) => service.send('shop', event)));
    expect(answers.map(({ status }) => status)).toEqual(times(20, () => 202));
    await until(async () => {
      service.clock.advance(1000);
      expect((await service.get('/v1/stats')).events).toMatchObject({ applied: 19, failed: 1 });
    });

    expect(await service.get(cursed)).toMatchObject({
      status: 'failed',
      reason: 'processing_error',
    });
    expect((await service.api('GET', '/metrics')).text).toContain('processing_error_total 3');
    expect(service.logs).toContainEqual(
      expect.objectContaining({ resource_id: 'in_7', status: 'failed', level: 'error' }),
    );

    await service.sql('ALTER TABLE tangguh.resources DROP CONSTRAINT cursed');
    expect((await service.send('shop', events[7])).body.duplicate).toBe(true);
    await service.settled();

    expect(await service.get(cursed)).toMatchObject({ status: 'applied', details: null });
    expect((await service.get('/v1/invoices/shop/in_7')).status).toBe('paid');
  });
});
