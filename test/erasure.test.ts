import { expect, test } from 'vitest';
import { drained, publish, subscribe } from './delivery/receiver.ts';
import { until } from './support/client.ts';
import { importEvents, rebuild } from './support/commands.ts';
import { tablesWith as tablesOf } from './support/erasure.ts';
import { at, envelope } from './support/events.ts';
import { stripeEvent, subscription } from './support/providers/stripe.ts';
import { useService } from './support/service.ts';

const service = useService({
  shop: { TYPE: 'envelope' },
  svix: { TYPE: 'standard' },
  stripe: { TYPE: 'stripe' },
  branch: { TYPE: 'envelope', ORDER_PREFIX: 'b' },
});

const erase = async (request) => (await service.api('POST', '/v1/erasures', request)).body;

const tablesWith = (text) => tablesOf(service, text);

test("a customer's data leaves every table, and nothing brings it back", async () => {
  const receiver = await subscribe(service, { event_types: ['*', 'raw.shop.*'] });
  const email = 'siti@example.com';
  const order = envelope('order.created', { id: '1001', customer_id: 42, amount: 50, email });
  const events = [
    order,
    { ...order, resource: { ...order.resource, amount: 51 } },
    envelope('payment.succeeded', { id: 'pay_1', order_id: '1001', amount: 50, email }),
    envelope('payment.succeeded', { id: 'pay_2', order_id: '1001', currency: email }),
    envelope('invoice.paid', { id: 'inv_1', customer_id: 42, email }, 0, { event_version: '2' }),
    envelope('customer.updated', { id: 42, email }),
    envelope('invoice.open', { id: 'inv_moved', customer_id: 42, email }, 1),
    envelope('invoice.open', { id: 'inv_moved', customer_id: 43, phone: 'of-budi' }, 2),
    envelope('customer.updated', { id: 420, visits: 42, email: 'of-dewi' }),
  ];
  await service.play('shop', ...events);
  const fromSvix = {
    type: 'invoice.paid',
    timestamp: at(0),
    data: { id: 'i', customer_id: 42, email },
  };
  await service.play('svix', fromSvix);
  await publish(service, 'parcel.sent', { order_id: '1001', email });
  await drained(service, receiver);
  const before = await service.get('/v1/orders/1001');
  const everywhere = ['events', 'messages', 'outcomes', 'receipts', 'resources'];

  const planned = await erase({ customer_id: 42, dry_run: true });
  expect(planned).toMatchObject({ dry_run: true, resources: 5, events: 7 });
  expect(await tablesWith(email)).toEqual(everywhere);

  const sent = receiver.requests.length;
  expect(await erase({ customer_id: 42 })).toEqual({ ...planned, dry_run: false });
  expect(await tablesWith(email)).toEqual([]);
  expect(await service.get('/v1/orders/1001')).toMatchObject({
    ...before,
    metadata: {},
    revision: before.revision + 1,
    changed_at: expect.any(String),
  });
  expect((await service.get('/v1/invoices/shop/inv_moved')).metadata).toEqual({ phone: 'of-budi' });
  expect(await tablesWith('of-dewi')).toContain('events');
  const raw = await service.api('GET', `/v1/events/shop/${order.event_id}/raw`);
  expect([raw.status, raw.body.details]).toEqual([410, 'the body was erased']);

  await service.restart({ SOURCES__SHOP__VERSIONS: '2025-08-01,2' });
  for (const event of events) {
    expect((await service.send('shop', event)).body).toMatchObject({ duplicate: true });
  }
  expect(await importEvents(service, 'shop', events)).toMatchObject({ added: 0 });
  expect(await importEvents(service, 'svix', [fromSvix])).toMatchObject({ added: 0, erased: 1 });
  await service.api('POST', '/v1/events/replay');
  expect(await rebuild(service)).toEqual([]);
  await drained(service, receiver);
  expect(await tablesWith(email)).toEqual([]);
  expect(receiver.requests).toHaveLength(sent);
  expect(await erase({ customer_id: 42 })).toMatchObject({ events: 0, messages: 0 });
});

test("an order's erasure leaves another shop's order of the same number", async () => {
  for (const source of ['shop', 'branch']) {
    const address = `street-of-${source}`;
    await service.play(
      source,
      envelope('payment.succeeded', { id: 'pay_7', order_id: 7, address }),
      envelope('payment.refunded', { id: 'pay_7', address }, 1),
      envelope('shipment.created', { parcel: { order_id: 7, address } }),
    );
  }
  expect(await erase({ order_id: 'b7' })).toMatchObject({ resources: 2, events: 3 });
  expect(await tablesWith('street-of-branch')).toEqual([]);
  expect(await tablesWith('street-of-shop')).toEqual(['events', 'outcomes', 'resources']);
});

test('an event that is not projected yet is erased too, and still counts', async () => {
  await service.sql(`ALTER TABLE tangguh.resources ADD CONSTRAINT broken CHECK (id <> 'late')`);
  const event = envelope('order.paid', { id: 'late', customer_id: 'c_late', name: 'Agus Late' });
  await service.send('shop', event);
  await until(async () => expect(await tablesWith('Agus Late')).toContain('work'));
  await erase({ customer_id: 'c_late' });
  await service.sql('ALTER TABLE tangguh.resources DROP CONSTRAINT broken');
  await service.play('shop', event);

  expect(await service.get('/v1/orders/late')).toMatchObject({ payment_status: 'paid' });
  expect(await tablesWith('Agus Late')).toEqual([]);
});

test('a status stays, even where only metadata said which event came last', async () => {
  const update = (status, step, before) =>
    stripeEvent('customer.subscription.updated', {}, 0, {
      data: {
        object: subscription('sub_1', status, { metadata: { step } }),
        previous_attributes: before,
      },
    });
  await service.play(
    'stripe',
    update('past_due', 'second', { status: 'active', metadata: { step: 'first' } }),
    update('active', 'third', { status: 'past_due', metadata: { step: 'second' } }),
  );
  const settled = { status: 'active', ambiguous: false };
  expect(await service.get('/v1/subscriptions/stripe/sub_1')).toMatchObject(settled);

  await erase({ customer_id: 'cus_1' });
  const { metadata, ...rest } = await service.get('/v1/subscriptions/stripe/sub_1');
  expect([rest, metadata]).toEqual([expect.objectContaining(settled), {}]);
  expect(await tablesWith('second')).toEqual([]);
});

test('a mistaken call erases nothing', async () => {
  for (const request of [
    {},
    { customer_id: 'a', order_id: 'b' },
    { order_id: '7', dryrun: true },
  ]) {
    expect(await erase(request)).toMatchObject({ reason: 'schema_error' });
  }
  const inQuery = await service.api('POST', '/v1/erasures?dry_run=true', { order_id: '7' });
  expect(inQuery.body).toMatchObject({ details: 'dry_run is not known here' });
  expect(await tablesWith('street-of-shop')).toContain('resources');
});
