import { expect, test } from 'vitest';
import { rebuild } from '../support/commands.ts';
import { at, envelope, permutations } from '../support/events.ts';
import { useService } from '../support/service.ts';
import { deliveriesOf, drained, publish, subscribe } from './receiver.ts';
import { heardOf, orderEvents } from './stories.ts';

const service = useService({ shop: { TYPE: 'envelope' } });
const SIGNALS = ['order.fulfillable', 'order.paid'];

/** Plays a story in every order of arrival, each time for a new order. Gives what was heard of each. */
async function inAnyOrder(story: (events: ReturnType<typeof orderEvents>) => object[]) {
  const receiver = await subscribe(service, { event_types: SIGNALS });
  const orders = permutations([...story(orderEvents()).keys()]).map((indexes) => {
    const events = orderEvents();
    const told = story(events);
    return { id: events.id, events: indexes.map((index) => told[index]) };
  });
  await Promise.all(orders.map(({ events }) => service.play('shop', ...events)));
  await drained(service, receiver);
  return orders.map(({ id }) => ({
    id,
    paid: heardOf(receiver, id, 'order.paid'),
    fulfillable: heardOf(receiver, id, 'order.fulfillable'),
  }));
}

test('an order that is partly refunded is paid once and fulfillable once, even if the refund comes first', async () => {
  const heard = await inAnyOrder(({ price, pay, refund }) => [
    price(100),
    pay(100),
    refund(100, 10),
  ]);
  for (const { id, paid, fulfillable } of heard) {
    expect(paid.map((body) => body.idempotency_key)).toEqual([`order.paid:${id}`]);
    expect(fulfillable.map((body) => body.idempotency_key)).toEqual([`order.fulfillable:${id}`]);
  }
});

test('a deposit does not make an order fulfillable, and the rest does', async () => {
  const heard = await inAnyOrder(({ price, pay }) => [pay(30), price(100), pay(70, 'rest')]);
  for (const { fulfillable } of heard) {
    expect(fulfillable).toMatchObject([{ resource: { amount_paid: '100.00', fulfillable: true } }]);
  }
});

test('an order with no amount is paid again by each payment, under one key, and is never fulfillable', async () => {
  const heard = await inAnyOrder(({ pay }) => [pay(30), pay(70, 'rest')]);
  for (const { id, paid, fulfillable } of heard) {
    expect(paid.map((body) => body.idempotency_key)).toEqual(Array(2).fill(`order.paid:${id}`));
    expect(paid[1].resource.amount_paid).toBe('100.00');
    expect(fulfillable).toEqual([]);
  }
});

test('a renewal does not pay an order again', async () => {
  const receiver = await subscribe(service, { event_types: SIGNALS });
  const { bill } = orderEvents();
  await service.play('shop', bill(0), bill(1), bill(2));
  await drained(service, receiver);
  expect(receiver.types).toEqual(['order.paid']);
});

test.each(['canceled', 'shipped', 'delivered'])(
  'an order that is %s and then paid is not announced as fulfillable',
  async (status) => {
    const receiver = await subscribe(service, { event_types: SIGNALS });
    const { price, say, pay } = orderEvents();
    await service.play('shop', price(100), say(status), pay(100));
    await drained(service, receiver);
    expect(receiver.types).toEqual(['order.paid']);
  },
);

test('an order that was covered before the upgrade is not announced as fulfillable', async () => {
  const receiver = await subscribe(service, { event_types: SIGNALS });
  const { id, price, pay } = orderEvents();
  await service.play('shop', price(100));
  await service.sql('UPDATE tangguh.resources SET covered_before_upgrade = true WHERE id = $1', [
    id,
  ]);
  await service.play('shop', pay(100));
  await drained(service, receiver);
  expect(await service.get(`/v1/orders/${id}`)).toMatchObject({ fulfillable: true });
  expect(receiver.types).toEqual(['order.paid']);
});

test('order.updated tells of each turn of fulfillable that has no status, and of each turn to false', async () => {
  const receiver = await subscribe(service, { event_types: ['order.updated'] });
  const { id, price, pay, say } = orderEvents();
  await service.play('shop', pay(100), price(100), say('canceled'));
  await drained(service, receiver);
  expect(heardOf(receiver, id)).toMatchObject([
    { resource: { fulfillable: true }, previous: { fulfillable: false, amount: null } },
    { resource: { fulfillable: false }, previous: { fulfillable: true, status: 'open' } },
  ]);
});

test('a message has the old values, the event that caused it, and the mode', async () => {
  const receiver = await subscribe(service, { event_types: ['order.*'] });
  const { id, price, pay, say } = orderEvents();
  const [placed, paid] = [price(100), pay(100)];
  await service.play(
    'shop',
    placed,
    paid,
    say('updated', { note: 'a' }, 5),
    say('updated', { note: 'b' }, 6),
  );
  await drained(service, receiver);

  const [open] = heardOf(receiver, id, 'order.open');
  expect(open).toMatchObject({
    mode: 'live',
    cause: { source: 'shop', event_id: placed.event_id },
  });
  expect(open.previous).toMatchObject({ status: null, amount: null });
  expect(new Set(Object.values(open.previous))).toEqual(new Set([null]));
  const [{ previous, cause }] = heardOf(receiver, id, 'order.fulfillable');
  expect(cause).toEqual({ source: 'shop', event_id: paid.event_id });
  expect(previous).toEqual({
    payment_status: 'unpaid',
    amount_paid: '0.00',
    paid_at: null,
    fulfillable: false,
  });
  expect(heardOf(receiver, id, 'order.updated').map((body) => body.previous)).toEqual([
    { metadata: {} },
    { metadata: { note: 'a' } },
  ]);
});

test('a repair has no cause, and a published message has no context at all', async () => {
  const { id, price } = orderEvents();
  await service.play('shop', price(100));
  const receiver = await subscribe(service, { mode: 'live' });
  await service.sql('UPDATE tangguh.resources SET amount = 1.00 WHERE id = $1', [id]);
  await rebuild(service, { notify: true });
  await publish(service, 'parcel.sent', { id: 'parcel' });
  await drained(service, receiver);

  expect(heardOf(receiver, id)).toMatchObject([{ cause: null, previous: { amount: '1.00' } }]);
  expect(heardOf(receiver, 'parcel')).toMatchObject([{ previous: null, cause: null, mode: null }]);
});

test('old metadata is left out if it is large, and an erasure removes it', async () => {
  const receiver = await subscribe(service, { event_types: ['order.updated'] });
  const { id, say } = orderEvents();
  const notes = ['x'.repeat(70_000), 'Jalan Melati 7', 'moved'];
  await service.play('shop', ...notes.map((note, n) => say('updated', { note }, n)));
  await drained(service, receiver);
  expect(heardOf(receiver, id).map((body) => body.previous.metadata)).toEqual([
    null,
    { note: notes[1] },
  ]);

  const stored = () => service.sql(`SELECT FROM tangguh.messages m WHERE m::text LIKE '%Melati%'`);
  expect(await stored()).toHaveLength(2);
  expect((await service.api('POST', '/v1/erasures', { order_id: id })).status).toBe(200);
  expect(await stored()).toEqual([]);
});

test('an event that fails after a replay is forwarded again under the same key', async () => {
  const receiver = await subscribe(service, { event_types: ['raw.*'] });
  const event = envelope('invoice.paid', { id: 'forwarded', paid_at: at(0) });
  await service.play('shop', event);
  await service.sql(`UPDATE tangguh.outcomes SET status = 'failed' WHERE event_id = $1`, [
    event.event_id,
  ]);
  await service.api('POST', `/v1/events/shop/${event.event_id}/replay`);
  await service.play('shop', envelope('invoice.paid', { id: 'another' }));
  await drained(service, receiver);

  const [first, again, other] = (await deliveriesOf(service, receiver)).reverse();
  expect(again.idempotency_key).toBe(first.idempotency_key);
  expect(other.idempotency_key).not.toBe(first.idempotency_key);
  expect(
    receiver.requests.find(({ body }) => body.event_id === first.idempotency_key)?.body,
  ).toMatchObject({
    previous: null,
    cause: { source: 'shop', event_id: event.event_id },
    mode: 'live',
  });
});

test('what a replica of format 1 writes is delivered, whatever the mode of the endpoint', async () => {
  const receiver = await subscribe(service, { mode: 'test' });
  const draft = {
    event_type: 'order.paid',
    idempotency_key: 'order.paid:7',
    resource: '{"id":"7"}',
  };
  await service.sql('SELECT tangguh.fan_out($1, $2)', [JSON.stringify([draft]), new Date()]);
  const [{ body }] = await receiver.got(1);
  expect(body).toMatchObject({
    idempotency_key: 'order.paid:7',
    resource: { id: '7' },
    mode: null,
  });
});
