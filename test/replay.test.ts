import { expect, test } from 'vitest';
import { announced } from './support/changes.ts';
import { until } from './support/client.ts';
import { command } from './support/commands.ts';
import { envelope } from './support/events.ts';
import { useService } from './support/service.ts';

const service = useService({
  shop: { TYPE: 'envelope' },
  gateway: { TYPE: 'envelope' },
  bulk: { TYPE: 'envelope' },
});

const replay = async (request) => (await service.api('POST', '/v1/events/replay', request)).body;
const statusOf = async (path) => (await service.api('GET', path)).status;

test('a quarantined event is projected once its version is known, and taken back when it is not', async () => {
  const payment = { id: 'pay_1', order_id: '1001', amount: 89000 };
  const paid = envelope('payment.succeeded', payment, 1, { event_id: 'paid', event_version: '2' });
  await service.play('shop', envelope('order.created', { id: '1001', amount: 89000 }), paid);
  const again = () => service.api('POST', '/v1/events/shop/paid/replay');
  expect((await again()).body).toMatchObject({ status: 'quarantined' });

  await service.restart({ SOURCES__SHOP__VERSIONS: '2025-08-01,2' });
  const changes = announced(service);
  expect((await again()).body).toMatchObject({ status: 'applied', reason: null, details: null });
  expect((await again()).body).toMatchObject({ status: 'applied' });
  expect(await service.get('/v1/orders/1001')).toMatchObject({
    payment_status: 'paid',
    revision: 2,
  });
  expect(changes).toEqual(['payment pay_1', 'order 1001']);

  await service.restart({ SOURCES__SHOP__VERSIONS: '2025-08-01' });
  expect((await again()).body).toMatchObject({ status: 'quarantined' });
  expect(await statusOf('/v1/payments/shop/pay_1')).toBe(404);
  expect(await service.get('/v1/orders/1001')).toMatchObject({
    payment_status: 'unpaid',
    revision: 3,
  });
});

test('events that now name another order, or another resource, leave nothing behind', async () => {
  await service.play(
    'gateway',
    envelope('payment.pending', { id: 'pay_2', order_id: '2002-1', amount: 10 }, 1),
    envelope('payment.succeeded', { id: 'pay_2', order_id: '2002-1', amount: 10 }, 2),
    envelope('order.shipped', { id: '2002-1' }, 3),
  );
  await service.restart({ SOURCES__GATEWAY__ORDER_ID_PATTERN: '^(\\d+)-\\d+$' });
  const changes = announced(service);

  expect(await replay({ source: 'gateway', notify: false })).toMatchObject({
    replayed: 3,
    changed: 3,
    statuses: { applied: 3 },
    next_cursor: null,
  });
  expect(await statusOf('/v1/orders/2002-1')).toBe(404);
  expect(await service.get('/v1/orders/2002')).toMatchObject({
    status: 'shipped',
    payment_status: 'paid',
  });
  expect(await service.get('/v1/payments/gateway/pay_2')).toMatchObject({ revision: 3 });
  expect((await service.get('/v1/orders/2002/events')).data[1]).toMatchObject({
    changes: { status: ['pending', 'succeeded'], order_id: ['2002-1', '2002'] },
    order_changes: { payment_status: [null, 'paid'] },
  });
  expect(changes).toEqual([]);
});

test('a resend is compared with what a replay has read', async () => {
  const event = envelope('invoice.paid', { id: 'inv_r', amount: 5 }, 0, { event_version: '4' });
  await service.play('shop', event);
  await service.restart({ SOURCES__SHOP__VERSIONS: '2025-08-01,4' });
  await replay({ event_id: event.event_id });
  await service.send('shop', { ...event, delivery_attempt: 2 });
  await service.send('shop', { ...event, resource: { id: 'inv_r', amount: 6 } });
  expect((await service.get(`/v1/events/shop/${event.event_id}`)).receipts).toMatchObject(
    ['quarantined', 'duplicate', 'payload_mismatch'].map((reason) => ({ reason })),
  );
});

test('a failed event is projected by a replay', async () => {
  await service.sql(`ALTER TABLE tangguh.resources ADD CONSTRAINT broken CHECK (id <> 'cursed')`);
  await service.send('shop', envelope('order.created', { id: 'cursed' }));
  await until(async () => {
    service.clock.advance(1000);
    expect((await service.get('/v1/stats')).events.failed).toBe(1);
  });
  await service.sql('ALTER TABLE tangguh.resources DROP CONSTRAINT broken');

  expect(await replay({ status: 'failed' })).toMatchObject({ statuses: { applied: 1 } });
  expect(await statusOf('/v1/orders/cursed')).toBe(200);
});

test('a filter is replayed whole, or in steps, each event once', async () => {
  const invoice = (n) => envelope('invoice.paid', { id: `inv_${n}` }, n, { event_version: '3' });
  await Promise.all(Array.from({ length: 300 }, (_, n) => service.send('bulk', invoice(n))));
  await service.settled();
  const filter = { source: 'bulk', status: 'quarantined' };
  expect(await replay(filter)).toMatchObject({ replayed: 300, changed: 0 });
  const byQuery = await service.api('POST', '/v1/events/replay?source=bulk&limit=7&notify=false');
  expect(byQuery.body).toMatchObject({ replayed: 7, statuses: { quarantined: 7 } });

  await service.restart({ SOURCES__BULK__VERSIONS: '3' });
  const first = await replay({ ...filter, limit: 280 });
  const second = await replay({ ...filter, limit: 280, cursor: first.next_cursor });
  expect(first).toMatchObject({ replayed: 280, statuses: { applied: 280 } });
  expect(second).toMatchObject({ replayed: 20, statuses: { applied: 20 }, next_cursor: null });
});

test('a mistaken call replays nothing', async () => {
  expect(await replay({ state: 'failed' })).toMatchObject({ details: 'state is not known here' });
  expect(await replay({ cursor: 'abc' })).toMatchObject({ reason: 'invalid_parameter' });
  expect((await service.api('POST', '/v1/events/replay?state=failed')).status).toBe(400);
  expect((await service.api('POST', '/v1/events/shop/none/replay')).status).toBe(404);
});

test('the command replays one event or a filter, and its exit code says whether any still waits', async () => {
  const [one, none, unnamed] = await Promise.all([
    command(service, 'replay', 'shop', 'paid'),
    command(service, 'replay', 'shop', 'none'),
    command(service, 'replay'),
  ]);
  expect(one).toMatchObject({ code: 1, stdout: expect.stringContaining('1 quarantined') });
  expect(none).toMatchObject({ code: 2, stderr: expect.stringContaining('no event none') });
  expect(unnamed).toMatchObject({ code: 2, stderr: expect.stringContaining('--all') });
  expect(await command(service, 'replay', 'bulk', '--json')).toMatchObject({
    code: 0,
    json: { replayed: 300, changed: 0, statuses: { quarantined: 0 } },
  });
});
