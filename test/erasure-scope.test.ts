import { randomUUID } from 'node:crypto';
import { expect, test } from 'vitest';
import { drained, subscribe } from './delivery/receiver.ts';
import { importEvents, rebuild } from './support/commands.ts';
import { erase, tablesWith } from './support/erasure.ts';
import { at, envelope } from './support/events.ts';
import { useService } from './support/service.ts';

const service = useService({
  shop: { TYPE: 'envelope' },
  gateway: { TYPE: 'envelope', ORDER_ID_PATTERN: '^(\\d+)-' },
  branch: { TYPE: 'envelope', ORDER_PREFIX: 'b' },
  svix: { TYPE: 'standard' },
});

type Case = [source: string, type: string, resource: object, more?: object];

/** Sends each case with a text of its own. Gives a function that lists those whose text is still stored. */
async function sendAll(cases: Record<string, Case>) {
  const run = randomUUID();
  for (const [name, [source, type, resource, more]] of Object.entries(cases)) {
    const body = JSON.stringify(envelope(type, { ...resource, note: `${run} ${name}.` }, 0, more));
    // An id that is written as `escaped:1001` goes out with its first digit as a JSON escape.
    await service.play(source, body.replace(/escaped:(\d)/, '\\u003$1'));
  }
  return async () => {
    const left: string[] = [];
    for (const name of Object.keys(cases)) {
      if ((await tablesWith(service, `${run} ${name}.`)).length > 0) left.push(name);
    }
    return left;
  };
}

test("an order's erasure covers each body with one of its ids, where the id means that", async () => {
  const going: Record<string, Case> = {
    order: ['shop', 'order.created', { id: 1001, amount: 5 }],
    payment: ['gateway', 'payment.succeeded', { id: 'pay_1', order_id: '1001-2', amount: 5 }],
    'own id': ['shop', 'shipment.created', { id: 1001 }],
    'own id by the pattern': ['gateway', 'shipment.created', { id: '1001-3' }],
    'escaped id': ['shop', 'shipment.created', { order_id: 'escaped:1001' }],
    'camel case': ['shop', 'parcel.sent', { id: 'p', items: [{ orderId: 1001 }] }],
    list: ['shop', 'parcel.sent', { id: 'p', order_ids: [7, 1001] }],
    "the payment's id": ['gateway', 'risk.reviewed', { id: 'r', payment_id: 'pay_1' }],
    "the payment's id as its own": ['gateway', 'risk.reviewed', { id: 'pay_1' }],
    quarantined: ['gateway', 'payment.succeeded', { id: 'pay_1' }, { event_version: '2' }],
    projected: ['shop', 'subscription.active', { id: 'sub_1', order_id: '1001' }],
  };
  const staying: Record<string, Case> = {
    amount: ['shop', 'shipment.created', { id: 'x', amount: 1001 }],
    'a payment of that number': ['gateway', 'payment.succeeded', { id: 1001, order_id: 2002 }],
    'a customer of that number': ['shop', 'customer.updated', { id: 1001 }],
    "another order's shipment": ['shop', 'shipment.created', { id: 1001, order_id: 2002 }],
    "another order's reference": ['shop', 'order.created', { id: 2002, external_id: 1001 }],
    'a longer id': ['shop', 'shipment.created', { id: 10010 }],
    'no pattern': ['shop', 'shipment.created', { id: '1001-3' }],
    'a prefix': ['branch', 'shipment.created', { id: 1001 }],
    "another source's payment": ['shop', 'risk.reviewed', { id: 'r', payment_id: 'pay_1' }],
  };
  const left = await sendAll({ ...going, ...staying });
  const planned = await erase(service, { order_id: '1001', dry_run: true });
  expect(planned).toMatchObject({ resources: 2, events: Object.keys(going).length });
  expect(await erase(service, { order_id: '1001' })).toEqual({ ...planned, dry_run: false });
  expect(await left()).toEqual(Object.keys(staying));
  expect(await rebuild(service)).toEqual([]);
});

test("a customer's erasure covers the ids of their orders, and leaves others who paid the same order", async () => {
  const receiver = await subscribe(service);
  const gift = { order_id: 'fund', amount: 5 };
  const left = await sendAll({
    order: ['shop', 'order.created', { id: 3003, customer_id: 42 }],
    shipment: ['shop', 'shipment.created', { id: 3003 }],
    gift: ['shop', 'payment.succeeded', { id: 'gift_1', customer_id: 42, ...gift }],
    'other gift': ['shop', 'payment.succeeded', { id: 'gift_2', customer_id: 43, ...gift }],
    'other update': ['shop', 'payment.updated', { id: 'gift_2', ...gift }],
    'other thanks': ['shop', 'thanks.sent', { customer_id: 43, ...gift }],
    'order 42': ['shop', 'order.created', { id: 42, customer_id: 43 }],
    'its shipment': ['shop', 'shipment.created', { id: 42 }],
  });
  await drained(service, receiver);
  await erase(service, { customer_id: 42 });
  expect(await left()).toEqual(
    ['other gift', 'other update', 'other thanks'].concat('order 42', 'its shipment'),
  );
  const kept = `SELECT DISTINCT resource_id FROM tangguh.messages
    WHERE resource_id ^@ 'gift' AND resource IS NOT NULL`;
  expect(await service.sql(kept)).toEqual([{ resource_id: 'gift_2' }]);
});

test("a customer's erasure leaves what is another order's, whatever numbers that has", async () => {
  const going: Record<string, Case> = {
    order: ['shop', 'order.created', { id: 5005, customer_id: 55 }],
    shipment: ['shop', 'shipment.created', { id: 9, order_id: 5005 }],
    reference: ['shop', 'parcel.sent', { id: 9, reference_id: 5005 }],
    replacement: ['shop', 'order.created', { id: 7007, replaces: { order_id: 5005 } }],
  };
  const staying: Record<string, Case> = {
    "a shipment with the order's number": [
      'shop',
      'shipment.created',
      { id: 5005, order_id: 6006 },
    ],
    "a shipment with the customer's": ['shop', 'shipment.created', { id: 55, order_id: 6006 }],
    "a guest's order": ['shop', 'order.created', { id: 6006, external_id: 5005 }],
    'its payment': ['shop', 'payment.succeeded', { id: 'p', order_id: 6006, reference_id: 5005 }],
    'an update of that': ['shop', 'payment.updated', { id: 'p', reference_id: 5005 }],
  };
  const left = await sendAll({ ...going, ...staying });
  await erase(service, { customer_id: 55 });
  expect(await left()).toEqual(Object.keys(staying));
});

test('a resend that names the order loses its body, whomever the first copy was about', async () => {
  const first = envelope('invoice.open', { id: 'inv_1', note: 'of-nobody' });
  await service.play('shop', first, {
    ...first,
    resource: { id: 'inv_2', order_id: 4004, note: 'of-4004' },
  });
  expect(await tablesWith(service, 'of-4004')).toEqual(['receipts']);
  await erase(service, { order_id: '4004' });
  expect(await tablesWith(service, 'of-4004')).toEqual([]);
  expect(await tablesWith(service, 'of-nobody')).toContain('events');
});

test('an import does not bring back an ignored event under a new id', async () => {
  const event = { type: 'customer.updated', timestamp: at(0), data: { id: 'c_5', note: 'of-c_5' } };
  await service.play('svix', event);
  await erase(service, { customer_id: 'c_5' });
  expect(await importEvents(service, 'svix', [event])).toMatchObject({ added: 0, erased: 1 });
  expect(await tablesWith(service, 'of-c_5')).toEqual([]);
});

test('a large order keeps its money, and bodies that name any of its payments go', async () => {
  const payment = { order_id: 'large', amount: 1, currency: 'USD', note: 'of-large' };
  await importEvents(service, 'shop', [
    envelope('order.created', { id: 'large', amount: 100, currency: 'USD', note: 'of-large' }),
    ...Array.from({ length: 250 }, (_, n) =>
      envelope('payment.succeeded', { id: `large_${n}`, ...payment }, n),
    ),
    envelope('risk.reviewed', { payment_id: 'large_249', note: 'of-large' }),
  ]);
  await service.settled();
  const before = await service.get('/v1/orders/large');
  expect(await erase(service, { order_id: 'large' })).toMatchObject({ events: 252 });
  expect(await tablesWith(service, 'of-large')).toEqual([]);
  expect(await service.get('/v1/orders/large')).toEqual({
    ...before,
    metadata: {},
    revision: before.revision + 1,
    changed_at: expect.any(String),
  });
  expect(await rebuild(service)).toEqual([]);
});
