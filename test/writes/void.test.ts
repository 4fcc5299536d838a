import { expect, test } from 'vitest';
import { drained, subscribe } from '../delivery/receiver.ts';
import { until } from '../support/client.ts';
import { rebuild } from '../support/commands.ts';
import { SECRET } from '../support/environment.ts';
import { erase, tablesWith } from '../support/erasure.ts';
import { envelope } from '../support/events.ts';
import { transaction } from '../support/providers/midtrans.ts';
import { mockMidtrans } from '../support/providers/mock-apis.ts';
import { useMock } from '../support/providers/mock-server.ts';
import { becomes, find } from '../support/providers/shortcuts.ts';
import { stripeEvent, stripePayment } from '../support/providers/stripe.ts';
import { useService } from '../support/service.ts';
import { answered, movementsOf, ok, paid, usd, writeCount, writesOf } from './calls.ts';

const api = await useMock(mockMidtrans(SECRET));
const service = useService(
  {
    bank: { TYPE: 'envelope' },
    stripe: { TYPE: 'stripe' },
    midtrans: { TYPE: 'midtrans', API_URL: api.url },
  },
  { RETENTION_DAYS: '30' },
);
const write = writesOf(service);
const VOIDED = { status: 'ignored', reason: 'voided' };
const order = (id: string) => service.get(`/v1/orders/${id}`);

test('a void takes an event out of the state, and a restore puts it back', async () => {
  await ok(write.put('a', usd(10)));
  const event = paid('a', 'a', 10);
  await service.play('bank', event);
  const receiver = await subscribe(service);

  const answer = await ok(write.void('bank', event.event_id, { note: 'a test' }));
  expect(answer).toMatchObject({ ...VOIDED, event_id: event.event_id, still_stated_by: [] });
  expect(await order('a')).toMatchObject({ payment_status: 'unpaid', fulfillable: false });
  expect(await find(service, 'payments', 'bank', 'a')).toBeUndefined();
  expect(await movementsOf(service, 'a')).toEqual([]);
  const [voiding] = (await service.get('/v1/orders/a/events')).data;
  expect(voiding).toMatchObject({
    type: 'event.voided',
    order_changes: { fulfillable: [true, false] },
  });
  await drained(service, receiver);
  expect(receiver.types).toEqual(['order.unpaid', 'order.updated', 'payment.removed']);
  for (const { body } of receiver.requests) {
    expect(body.cause).toEqual({ source: '_api', event_id: voiding.event_id });
  }

  expect(await ok(write.restore('bank', event.event_id))).toMatchObject({
    status: 'applied',
    reason: null,
  });
  expect(await order('a')).toMatchObject({ fulfillable: true });
  expect(await movementsOf(service, 'a')).toEqual(['bank payment 10.00']);
});

test('an older event takes the place of a voided one', async () => {
  const canceled = envelope('order.canceled', { id: 'b', amount: 11 }, 2);
  await service.play('bank', envelope('order.created', { id: 'b', amount: 10 }, 1), canceled);
  await ok(write.void('bank', canceled.event_id));
  expect(await order('b')).toMatchObject({ status: 'open', amount: '10' });
});

test('the answer names the other events that state the same money', async () => {
  const payment = stripePayment('c');
  const events = [
    stripeEvent('payment_intent.created', payment.intent('requires_payment_method')),
    stripeEvent('payment_intent.succeeded', payment.intent('succeeded'), 1),
    stripeEvent('charge.succeeded', payment.charge(), 1),
    stripeEvent('refund.created', payment.refund('x', 100), 2),
    stripeEvent('refund.created', payment.refund('y', 200), 3),
    stripeEvent('charge.refunded', payment.charge({ amount_refunded: 300 }), 3),
  ];
  await service.play('stripe', ...events);
  const others = async (index: number) =>
    (await ok(write.void('stripe', events[index]!.id))).still_stated_by.map(({ event_id }) =>
      events.findIndex(({ id }) => id === event_id),
    );
  expect(await others(0)).toEqual([]);
  expect(await others(3)).toEqual([5]);
  expect(await others(1)).toEqual([2, 4, 5]);
  expect(await order('c')).toMatchObject({ amount_paid: '87.00' });
});

test('a void dismisses a quarantined event, and a restore quarantines it again', async () => {
  const event = envelope('order.created', { id: 'd', amount: -1 });
  await service.play('bank', event);
  const quarantined = async () => (await service.get('/v1/stats')).events.quarantined;
  expect(await quarantined()).toBe(1);
  await ok(write.void('bank', event.event_id));
  expect(await quarantined()).toBe(0);
  expect(await ok(write.restore('bank', event.event_id))).toMatchObject({ reason: 'domain_error' });
});

test('a write can be voided too', async () => {
  await ok(write.put('e', usd(10)));
  const { last_event_id } = await ok(write.put('e', { amount: 100 }));
  await answered(201, write.pay('e', { amount: 10 }));
  await ok(write.void('_api', last_event_id));
  expect(await order('e')).toMatchObject({ amount: '10.00', fulfillable: true });
});

test('a repeat logs nothing, and what cannot be voided is told what to use', async () => {
  const event = paid('f', 'f', 10);
  await service.play('bank', event);
  expect((await answered(409, write.restore('bank', event.event_id))).details).toContain('replay');
  const before = await writeCount(service);
  for (const call of [write.void, write.void, write.restore, write.restore])
    await ok(call('bank', event.event_id));
  expect(await writeCount(service)).toBe(before + 2);

  for (const { event_id } of (await service.get('/v1/events?source=_api&limit=2')).data) {
    expect((await answered(409, write.void('_api', event_id))).details).toContain('/restore');
  }
  await answered(404, write.void('bank', 'none'));

  api.transactions.put(transaction('g', 'settlement'));
  const { event_id } = (await service.send('midtrans', transaction('g', 'settlement'))).body;
  await becomes(service, `events/midtrans/${event_id}`, { reason: 'looked_up' });
  const { last_event_id } = await becomes(service, 'orders/g', { payment_status: 'paid' });
  expect((await answered(409, write.void('midtrans', event_id))).details).toContain(
    'origin lookup',
  );
  await ok(write.void('midtrans', last_event_id));
  expect(await find(service, 'orders', 'g')).toBeUndefined();
});

test('neither a resend, a replay, a rebuild nor pruning undoes a void', async () => {
  const [event, kept] = [paid('h', 'h', 10), paid('h2', 'h2', 10)];
  await service.play('bank', event, kept);
  for (const call of [write.void, write.restore]) await ok(call('bank', kept.event_id));
  await ok(write.void('bank', event.event_id));

  await service.play('bank', event);
  await ok(service.api('POST', '/v1/events/replay', { source: 'bank' }));
  await service.sql('DELETE FROM tangguh.outcomes');
  await rebuild(service);
  expect(await find(service, 'orders', 'h')).toBeUndefined();
  expect(await order('h2')).toMatchObject({ payment_status: 'paid' });

  service.clock.advance(30 * 86_400_000);
  await until(async () => {
    service.clock.advance(3_600_000);
    expect(await find(service, 'events', 'bank', kept.event_id)).toMatchObject({ body: 'pruned' });
  });
  expect(await find(service, 'events', 'bank', event.event_id)).toMatchObject({
    ...VOIDED,
    body: 'kept',
  });

  // An event whose body was pruned before its void is restored from its facts.
  for (const call of [write.void, write.restore]) await ok(call('bank', kept.event_id));
  expect(await order('h2')).toMatchObject({ payment_status: 'paid' });
});

test('an erasure covers voided events and the notes of their voids', async () => {
  const events = [
    envelope('payment.succeeded', { id: 'i', customer_id: 'ida', name: 'Ida Marker', ...usd(1) }),
    envelope('newsletter.joined', { customer_id: 'ida', name: 'Ida Marker' }),
  ];
  await service.play('bank', ...events);
  for (const { event_id } of events) await ok(write.void('bank', event_id, { note: 'Ida Marker' }));
  await erase(service, { customer_id: 'ida' });
  expect(await tablesWith(service, 'Ida Marker')).toEqual([]);

  for (const { event_id } of events) await ok(write.restore('bank', event_id));
  expect(await find(service, 'payments', 'bank', 'i')).toMatchObject({ amount: '1.00' });
  expect(await tablesWith(service, 'Ida Marker')).toEqual([]);
});
