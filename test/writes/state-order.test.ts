import { describe, expect, test } from 'vitest';
import { drained, subscribe } from '../delivery/receiver.ts';
import { importEvents, rebuild } from '../support/commands.ts';
import { describeOnServer } from '../support/database.ts';
import { envelope } from '../support/events.ts';
import { useReplica, useService } from '../support/service.ts';
import { answered, ok, paid, usd, writeCount, writesOf } from './calls.ts';

const service = useService({
  shop: { TYPE: 'envelope' },
  timeless: { TYPE: 'timestamped' },
  sandbox: { TYPE: 'envelope', MODE: 'test', ORDER_PREFIX: 'test-' },
});
const write = writesOf(service);
const order = (id: string) => service.get(`/v1/orders/${id}`);

test('the answer is the order as it is read afterwards, and the write is in its timeline', async () => {
  const metadata = { cart: [{ sku: 'a', prototype: 1 }] };
  const answer = await ok(
    write.put('a', { amount: 19.9, currency: 'usd', customer_id: 7, metadata }),
  );

  expect(answer).toMatchObject({ amount: '19.90', currency: 'USD', customer_id: '7', metadata });
  expect(answer).toMatchObject({
    status: 'open',
    payment_status: 'unpaid',
    revision: 1,
    mode: 'live',
  });
  expect(await order('a')).toEqual(answer);
  expect((await service.get('/v1/orders/a/events')).data).toMatchObject([
    {
      source: '_api',
      type: 'order.stated',
      status: 'applied',
      event_id: answer.last_event_id,
      rank: 1,
    },
  ]);
});

test.each(['before', 'after'])(
  'a price that is stated %s the payment has the order shipped once',
  async (when) => {
    const receiver = await subscribe(service, { event_types: ['order.fulfillable', 'raw.*'] });
    const steps = [
      () => ok(write.put(when, usd(10))),
      () => service.play('shop', paid(when, when, 10)),
    ];
    for (const step of when === 'before' ? steps : steps.reverse()) await step();

    await drained(service, receiver);
    expect(receiver.types).toEqual(['order.fulfillable', 'raw.shop.payment.succeeded']);
    const { cause } = receiver.requests.find(
      ({ body }) => body.event_type === 'order.fulfillable',
    )!.body;
    expect(cause.source).toBe(when === 'before' ? 'shop' : '_api');
  },
);

test('the price of an order whose payment was imported ships nothing', async () => {
  await importEvents(service, 'shop', [paid('old', 'old', 10)]);
  const receiver = await subscribe(service, { event_types: ['order.fulfillable', 'order.paid'] });
  expect(await ok(write.put('old', usd(10)))).toMatchObject({ fulfillable: true });
  await drained(service, receiver);
  expect(receiver.types).toEqual([]);
});

test('a field that is left out stays, null clears it, and metadata is replaced', async () => {
  await ok(write.put('b', { ...usd(10), customer_id: 'c', metadata: { a: 1, b: 2 } }));
  const answer = await ok(
    write.put('b', { status: 'Shipped', customer_id: null, metadata: { b: 3 } }),
  );
  expect(answer).toMatchObject({
    amount: '10.00',
    status: 'shipped',
    customer_id: null,
    ambiguous: false,
  });
  expect(answer.metadata).toEqual({ b: 3 });
});

describe('a write sorts just above the highest event that it saw', () => {
  const event = (id: string, word: string, seconds: number, more = {}) =>
    envelope(`order.${word}`, { id, ...more }, seconds);

  test('by time, even if the newer event is dated long before the write', async () => {
    await service.play('shop', event('c', 'created', 10, usd(10)));
    await ok(write.put('c', { status: 'processing', amount: 12 }));
    await service.play('shop', event('c', 'created', 5, usd(8)));
    expect(await order('c')).toMatchObject({
      status: 'processing',
      amount: '12.00',
      ambiguous: false,
    });
    await service.play('shop', event('c', 'canceled', 11));
    expect(await order('c')).toMatchObject({
      status: 'canceled',
      amount: '12.00',
      ambiguous: false,
    });
    expect(await ok(write.put('c', { status: 'open' }))).toMatchObject({ status: 'open' });
  });

  test('by version', async () => {
    await service.play('shop', event('d', 'created', 0, { version: 5, ...usd(10) }));
    expect(await ok(write.put('d', { amount: 12 }))).toMatchObject({ amount: '12.00' });
    await service.play('shop', event('d', 'updated', 0, { version: 6, amount: 13 }));
    expect(await order('d')).toMatchObject({ amount: '13.00' });
  });

  test('by status, where events have no time', async () => {
    const timeless = (word: string) => ({
      id: `e-${word}`,
      type: `order.${word}`,
      data: { id: 'e' },
    });
    await service.play('timeless', timeless('processing'));
    expect(await ok(write.put('e', { status: 'delivered' }))).toMatchObject({
      status: 'delivered',
    });
    await service.play('timeless', timeless('created'));
    expect(await order('e')).toMatchObject({ status: 'delivered' });
    await service.play('timeless', timeless('canceled'));
    expect(await order('e')).toMatchObject({ status: 'canceled' });
  });

  test('which includes one that was acknowledged a moment ago', async () => {
    for (let n = 0; n < 10; n++) {
      await service.send('shop', event(`f${n}`, 'created', 0, usd(10)));
      await ok(write.put(`f${n}`, { amount: 12 }));
    }
    await service.settled();
    for (let n = 0; n < 10; n++) expect(await order(`f${n}`)).toMatchObject({ amount: '12.00' });
  });
});

test('a write that only repeats an earlier one logs nothing', async () => {
  await service.play('shop', envelope('order.created', { id: 'g', ...usd(10) }));
  const before = await writeCount(service);
  const stated = { ...usd('10.0'), metadata: { a: 1 } };
  const first = await ok(write.put('g', stated));
  expect(await ok(write.put('g', { ...stated, amount: 10 }))).toEqual(first);
  await service.play('shop', envelope('order.shipped', { id: 'g', ...usd(10), a: 1 }, 1));
  await ok(write.put('g', stated));
  expect(await writeCount(service)).toBe(before + 1);

  await service.play('shop', envelope('order.updated', { id: 'g', amount: 11 }, 2));
  expect(await ok(write.put('g', stated))).toMatchObject({ amount: '10.00' });
  expect(await writeCount(service)).toBe(before + 2);
});

test('a write is test data if only test sources have its prefix', async () => {
  expect(await ok(write.put('test-1', usd(10)))).toMatchObject({ mode: 'test' });
  await service.play('sandbox', paid('p', '1', 10));
  expect(await order('test-1')).toMatchObject({ mode: 'test', fulfillable: true });
});

test.each([
  [{ amount: -1 }, 'amount'],
  [{ amount: 'ten' }, 'amount'],
  [{ amount: { value: 1 } }, 'amount'],
  [{ amount: '1e999999999' }, 'amount'],
  [usd(0.1 + 0.2), 'amount'],
  [{ amount: 1.5, currency: 'JPY' }, 'amount'],
  [{ currency: 'dollar' }, 'currency'],
  [{ status: 'paid' }, 'status'],
  [{ status: null }, 'status'],
  [{ customer_id: 'c'.repeat(256) }, 'customer_id'],
  [{ metadata: [] }, 'metadata'],
  [{ metadata: Object.fromEntries(Array.from({ length: 10_001 }, (_, n) => [n, 1])) }, 'metadata'],
  [{ amount_paid: 1 }, 'amount_paid'],
])('bad input %# gets a 400 that names its field', async (body, field) => {
  const before = await writeCount(service);
  expect((await answered(400, write.put('bad', body))).details).toMatch(new RegExp(`^${field} `));
  expect(await writeCount(service)).toBe(before);
  await answered(404, service.api('GET', '/v1/orders/bad'));
});

test('an id may be any text that a sender could name', async () => {
  const id = 'INV/2026 #1 \0"é';
  await service.play('shop', paid('odd', id, 10));
  expect(await ok(write.put(id, usd(10)))).toMatchObject({ fulfillable: true });
  expect((await answered(400, write.put('x'.repeat(256), {}))).details).toMatch(/^id /);
});

test('nobody can post as the source _api', async () => {
  const event = envelope('order.created', { id: 'forged' });
  await answered(404, service.post('_api', service.sign('shop', event)));
  await answered(404, service.api('POST', '/v1/sources/_api/events', event));
});

describeOnServer('on two replicas', () => {
  const other = useReplica(service);

  test('each reads what the other wrote, and writes at the same time all count', async () => {
    const answers = await Promise.all(
      Array.from({ length: 8 }, (_, n) =>
        ok(writesOf(n % 2 ? other : service).put('h', usd(n + 1))),
      ),
    );
    expect(answers.map(({ amount }) => Number(amount))).toEqual([1, 2, 3, 4, 5, 6, 7, 8]);
    const last = answers.find(({ revision }) => revision === 8);
    expect([await order('h'), await other.get('/v1/orders/h')]).toEqual([last, last]);
  });
});

test('writes survive a replay, and a rebuild from the log alone', async () => {
  const state = () =>
    service.sql('SELECT id, status, amount, metadata::text, mode FROM tangguh.orders ORDER BY id');
  const before = await state();
  expect(await ok(service.api('POST', '/v1/events/replay', { source: '_api' }))).toMatchObject({
    changed: 0,
    kept: 0,
  });
  expect(await rebuild(service)).toEqual([]);
  await service.sql('DELETE FROM tangguh.outcomes');
  await service.sql('DELETE FROM tangguh.resources');
  await rebuild(service);
  expect(await state()).toEqual(before);
});

test('a new currency must suit the amount that the order keeps', async () => {
  await ok(write.put('yen', usd('19.99')));
  await answered(400, write.put('yen', { currency: 'JPY' }));
  await ok(write.put('yen', usd(20)));
  expect(await ok(write.put('yen', { currency: 'JPY' }))).toMatchObject({ amount: '20' });
});
