import { randomUUID } from 'node:crypto';
import { expect, test } from 'vitest';
import { importEvents, rebuild } from '../support/commands.ts';
import { at, envelope, permutations } from '../support/events.ts';
import { useService } from '../support/service.ts';
import { drained, subscribe } from './receiver.ts';
import { DAY, heardOf, orderEvents } from './stories.ts';

const service = useService({
  shop: { TYPE: 'envelope' },
  gateway: { TYPE: 'custom', MODULE: 'test/support/providers/reporting-provider.ts' },
});
const SIGNALS = ['order.fulfillable', 'order.paid'];
const LATER = 200 * DAY;
type Events = ReturnType<typeof orderEvents>;

/** Each event gets an id of its own, as the objects that a backfill reads do. */
async function readFirst(source: string, ...events: object[]) {
  const copies = events.map((event) => ({ ...event, event_id: randomUUID() }));
  expect(await importEvents(service, source, copies)).toMatchObject({
    added: events.length,
    quarantined: 0,
  });
}

/** The types of the messages that webhooks get after an import. */
async function typesAfter(imported: object[], webhooks: object[], event_types?: string[]) {
  const receiver = await subscribe(service, { event_types });
  await readFirst('shop', ...imported);
  await service.play('shop', ...webhooks);
  await drained(service, receiver);
  return receiver.types;
}

test('a webhook whose change an import read first gets its messages, once', async () => {
  const receiver = await subscribe(service);
  const { id, price, bill } = orderEvents();
  const paid = bill(0);
  await service.play('shop', price(100));
  await readFirst('shop', paid);
  await service.play('shop', paid, bill(0));
  await drained(service, receiver);

  expect(receiver.types).toEqual(['invoice.paid', 'order.fulfillable', 'order.open', 'order.paid']);
  expect(heardOf(receiver, id, 'order.paid')).toMatchObject([
    {
      cause: { source: 'shop', event_id: paid.event_id },
      previous: { payment_status: 'unpaid', amount_paid: '0.00', fulfillable: false },
    },
  ]);
  expect(await rebuild(service, { check: true })).toEqual([]);
});

test.each<[string, (events: Events) => object[]]>([
  ['one payment', ({ price, pay }) => [price(100), pay(100)]],
  ['a partial refund', ({ price, pay, refund }) => [price(100), pay(100), refund(100, 10)]],
  ['two payments', ({ price, pay }) => [price(100), pay(30), pay(70, 'rest', 2 * DAY)]],
  ["the shop's word", ({ price, say }) => [price(100), say('paid', { status: 'processing' })]],
])('an order with %s ships, wherever among its webhooks an import reads all', async (_, story) => {
  const receiver = await subscribe(service, { event_types: SIGNALS });
  const ids = [];
  const steps = [...story(orderEvents()).keys(), -1];
  await Promise.all(
    permutations(steps).map(async (indexes) => {
      const events = orderEvents();
      const told = story(events);
      for (const index of indexes) {
        if (index < 0) await readFirst('shop', ...told);
        else await service.play('shop', told[index]);
      }
      ids.push([events.id, indexes.join(' ')]);
    }),
  );
  await drained(service, receiver);
  for (const [id, order] of ids) {
    expect.soft(heardOf(receiver, id, 'order.fulfillable').length, order).toBe(1);
    expect.soft(heardOf(receiver, id, 'order.paid').length, order).toBeGreaterThan(0);
  }
});

test.each<[string, (events: Events) => object[]]>([
  ['a refund', ({ refund }) => [refund(100, 10, LATER)]],
  [
    'a refund that fails',
    ({ refund, payment }) => [
      refund(100, 100, LATER),
      payment('updated', 100, 'first', { status: 'succeeded', amount_refunded: 0 }, LATER + 1),
    ],
  ],
  [
    'a note on the order',
    ({ say }) => [say('updated', { payment_status: 'paid', note: 'hi' }, LATER)],
  ],
  [
    'a note on the payment',
    ({ payment }) => [payment('updated', 100, 'first', { status: 'succeeded', note: 'hi' }, LATER)],
  ],
  ['a new status', ({ say }) => [say('processing', { payment_status: 'paid' }, LATER)]],
  [
    'a price that is edited back',
    ({ say }) => [
      say('updated', { amount: 120 }, LATER),
      say('updated', { amount: 100 }, LATER + 1),
    ],
  ],
  ['a renewal', ({ bill }) => [bill(7)]],
  ['one more payment', ({ pay }) => [pay(100, 'next', LATER)]],
])('%s does not ship an order that was imported as paid', async (_, later) => {
  const events = orderEvents();
  const types = await typesAfter([events.price(100), events.pay(100)], later(events));
  expect(types.length).toBeGreaterThan(0);
  expect(types.filter((type) => SIGNALS.includes(type))).toEqual([]);
});

test('a renewal that the import read too is announced, and its order is not', async () => {
  const { price, bill } = orderEvents();
  expect(await typesAfter([price(100), bill(0), bill(1)], [bill(1)])).toEqual(['invoice.paid']);
});

test('with no amount, neither a renewal nor a note with the price ships an imported order', async () => {
  const { bill, say } = orderEvents();
  const later = [bill(7), say('updated', { amount: 100, currency: 'USD' }, LATER)];
  expect(await typesAfter([bill(0)], later, SIGNALS)).toEqual([]);
});

test('an order whose rest was imported is not shipped by a price that is edited back', async () => {
  const { price, pay, say } = orderEvents();
  await service.play('shop', pay(30));
  const edits = [120, 100].map((amount, n) => say('updated', { amount }, LATER + n));
  expect(await typesAfter([price(100), pay(70, 'rest', 20)], edits, SIGNALS)).toEqual([]);
});

test('an order that was imported unpaid ships once it is paid and priced', async () => {
  const { pay, say } = orderEvents();
  const webhooks = [pay(100), say('updated', { amount: 100, currency: 'USD' }, 20)];
  expect(await typesAfter([say('created')], webhooks, SIGNALS)).toEqual(SIGNALS);
});

test('an imported order ships once a webhook completes it', async () => {
  const [deposit, unpriced] = [orderEvents(), orderEvents()];
  const rest = deposit.pay(70, 'rest', LATER);
  expect(await typesAfter([deposit.pay(30)], [deposit.price(100), rest], SIGNALS)).toContain(
    'order.fulfillable',
  );
  expect(await typesAfter([unpriced.pay(100)], [unpriced.price(100)], SIGNALS)).toEqual(SIGNALS);
});

test('a refund that the import read first is announced as a refund', async () => {
  const { price, pay, refund } = orderEvents();
  expect(await typesAfter([price(100), pay(100), refund(100, 10)], [refund(100, 10)])).toEqual([
    'order.partially_refunded',
    'payment.partially_refunded',
  ]);
});

test('a cancellation and a note that the import read first are announced', async () => {
  const { price, pay, say } = orderEvents();
  await service.play('shop', price(100), pay(100));
  const canceled = say('canceled');
  expect(await typesAfter([canceled], [canceled])).toEqual(['order.canceled', 'order.updated']);
  const note = say('updated', { note: 'hi' }, 30);
  expect(await typesAfter([note], [note])).toEqual(['order.updated']);
});

test('a webhook of an earlier status does not announce the one that the import read', async () => {
  const { price, pay, payment } = orderEvents();
  const types = await typesAfter([price(100), pay(100)], [payment('pending', 100, 'first', {}, 5)]);
  expect(types.filter((type) => !type.endsWith('.updated'))).toEqual([]);
});

test('the webhook of a payment of a large order ships it', async () => {
  const { price, pay, say } = orderEvents();
  const payments = Array.from({ length: 25 }, (_, n) => pay(4, `part-${n}`, n));
  const webhooks = [say('updated', { note: 'hi' }), payments[24], payments[3]];
  expect(await typesAfter([price(100), ...payments], webhooks, SIGNALS)).toEqual(SIGNALS);
});

/** The events of a gateway that reports refunds and disputes as parts, and can have its news confirmed. */
function gatewayEvents(id: string) {
  const subject = { kind: 'payment', id };
  const event = (report: object) => ({ event_id: randomUUID(), report: { subject, ...report } });
  const fields = { status: 'succeeded', amount: '100', currency: 'USD', order_id: id };
  return {
    read: event({ statements: [{ fields, time: at(10), fetched: true }] }),
    notification: (news: string) => event({ lookup: { type: 'payment', id }, news }),
    part: (role: string, status: string, time: number) =>
      event({
        statements: [
          {
            part: { role, id: role },
            fields: { status, amount: '100' },
            time: at(time),
            news: true,
          },
        ],
      }),
  };
}

test.each<[string, (events: ReturnType<typeof gatewayEvents>) => object[], string[]]>([
  [
    'a notification of its payment',
    ({ notification }) => [notification('succeeded')],
    ['order.fulfillable', 'order.paid', 'payment.succeeded'],
  ],
  ['a notification of another status', ({ notification }) => [notification('pending')], []],
  ['a lookup that finds the same', ({ read }) => [read], []],
  ['a refund that is pending', ({ part }) => [part('refund', 'pending', LATER)], []],
  [
    'a dispute that is won',
    ({ part }) => [part('dispute', 'open', LATER), part('dispute', 'won', LATER + 1)],
    ['payment.succeeded'],
  ],
])('what %s announces of a payment that was read before', async (_, later, expected) => {
  const receiver = await subscribe(service, { event_types: [...SIGNALS, 'payment.succeeded'] });
  const { id, price } = orderEvents();
  const events = gatewayEvents(id);
  await service.play('shop', price(100));
  await readFirst('gateway', events.read);
  await service.play('gateway', ...later(events));
  await drained(service, receiver);
  expect(await service.get(`/v1/orders/${id}`)).toMatchObject({ fulfillable: true });
  expect(receiver.types).toEqual(expected);
});

test('a subscription whose change the import read first is announced', async () => {
  const pastDue = envelope('subscription.past_due', { id: randomUUID() });
  expect(await typesAfter([pastDue], [pastDue])).toEqual(['subscription.past_due']);
});
