import { expect, test } from 'vitest';
import { deliveriesOf, drained, subscribe } from './delivery/receiver.ts';
import { until } from './support/client.ts';
import { importEvents, rebuild } from './support/commands.ts';
import { envelope } from './support/events.ts';
import { useService } from './support/service.ts';

const DAY = 86_400_000;
const service = useService({ shop: { TYPE: 'envelope' } }, { RETENTION_DAYS: '30' });

const eventOf = ({ event_id }) => service.get(`/v1/events/shop/${event_id}`);
/** Moves the clock on by a round of pruning at a time, until `check` holds. */
const pruneUntil = (check) =>
  until(() => {
    service.clock.advance(3_600_000);
    return check();
  });
const pruned = (event) =>
  pruneUntil(async () => expect(await eventOf(event)).toMatchObject({ body: 'pruned' }));

test('after pruning, a resend is a duplicate, and a rebuild or a replay gives the same state', async () => {
  const payment = { id: 'pay_1', order_id: '1001', amount: 89000, currency: 'IDR', bank: 'bca' };
  const paid = envelope('payment.succeeded', payment, 2);
  await service.play('shop', envelope('payment.pending', payment, 1), paid, paid);
  const state = () =>
    Promise.all(['orders/1001', 'payments/shop/pay_1'].map((p) => service.get(`/v1/${p}`)));
  const before = await state();

  service.clock.advance(20 * DAY);
  const recent = envelope('order.created', { id: 'recent' });
  await service.play('shop', recent, recent);
  service.clock.advance(10 * DAY);
  await pruned(paid);
  await pruneUntil(async () => expect((await eventOf(paid)).receipts).toHaveLength(1));
  expect((await service.api('GET', `/v1/events/shop/${paid.event_id}/raw`)).status).toBe(410);
  expect(await eventOf(recent)).toMatchObject({ body: 'kept', receipts: [{}, {}] });

  expect((await service.send('shop', paid)).body).toMatchObject({ duplicate: true });
  expect(await rebuild(service)).toEqual([]);
  const replay = await service.api('POST', '/v1/events/replay', { resource_id: 'pay_1' });
  expect(replay.body).toMatchObject({ replayed: 2, kept: 2, changed: 0 });
  expect(await state()).toEqual(before);

  await service.sql('DELETE FROM tangguh.resources');
  await rebuild(service);
  expect(await state()).toMatchObject(before.map(({ revision, changed_at, ...same }) => same));
});

test('an event that waits for a replay is kept until it has had one, however many are around it', async () => {
  const waiting = envelope('invoice.paid', { id: 'inv_w' }, 0, { event_version: '2' });
  await service.play('shop', waiting, waiting);
  const others = Array.from({ length: 1100 }, (_, n) => envelope('note.added', { n }));
  await importEvents(service, 'shop', others);
  const last = envelope('note.added', {});
  await service.play('shop', last, last);

  service.clock.advance(30 * DAY);
  await pruneUntil(async () => expect((await eventOf(last)).receipts).toHaveLength(1));
  const kept = await service.sql('SELECT event_id FROM tangguh.events WHERE body IS NOT NULL');
  expect(kept).toEqual([{ event_id: waiting.event_id }]);
  expect((await eventOf(waiting)).receipts).toHaveLength(2);

  await service.restart({ SOURCES__SHOP__VERSIONS: '2025-08-01,2' });
  await service.api('POST', '/v1/events/replay', { status: 'quarantined' });
  await pruned(waiting);
  expect(await eventOf(waiting)).toMatchObject({ status: 'applied', receipts: [{}] });
});

test('delivered messages go, and dead ones stay', async () => {
  const receiver = await subscribe(service, {}, ({ body }) =>
    body.resource.id === 'no' ? 400 : 200,
  );
  await service.play('shop', ...['yes', 'no'].map((id) => envelope('order.created', { id })));
  await drained(service, receiver);

  service.clock.advance(30 * DAY);
  await pruneUntil(async () =>
    expect((await service.get('/v1/deliveries')).data).toMatchObject([{ status: 'dead' }]),
  );
});

test('an erasure finds the forwarded copy of a body that was pruned', async () => {
  const receiver = await subscribe(service, { event_types: ['raw.shop.*'] }, 400);
  const events = ['siti', 'budi'].map((id) => envelope('customer.updated', { id }));
  await service.play('shop', ...events);
  await drained(service, receiver);
  service.clock.advance(30 * DAY);
  await pruned(events[1]);

  await service.api('POST', '/v1/erasures', { customer_id: 'siti' });
  const [budi, siti] = await deliveriesOf(service, receiver);
  expect((await service.get(`/v1/deliveries/${siti.id}`)).body).toBeNull();
  expect((await service.get(`/v1/deliveries/${budi.id}`)).body.resource).toEqual(events[1]);
});
