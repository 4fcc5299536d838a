import { describe, expect, test } from 'vitest';
import { drained, subscribe } from '../delivery/receiver.ts';
import { rebuild } from '../support/commands.ts';
import { erase, tablesWith } from '../support/erasure.ts';
import { at, envelope } from '../support/events.ts';
import { useService } from '../support/service.ts';
import { answered, movementsOf, ok, paid, usd, writeCount, writesOf } from './calls.ts';

const service = useService({ shop: { TYPE: 'envelope' }, bank: { TYPE: 'envelope' } });
const write = writesOf(service);
const created = (call) => answered(201, call);
const order = (id: string) => service.get(`/v1/orders/${id}`);

describe('a recorded payment', () => {
  test("adds to a gateway's money, and has the order shipped", async () => {
    const receiver = await subscribe(service, { event_types: ['order.fulfillable', 'payment.*'] });
    await ok(write.put('a', { ...usd(100), customer_id: 'ann' }));
    await service.play('bank', paid('a', 'a', 70));
    const answer = await created(write.pay('a', { amount: 30, method: 'cash', paid_at: at(60) }));

    expect(answer).toMatchObject({
      amount_paid: '100.00',
      fulfillable: true,
      paid_at: '2025-08-20T10:01:00Z',
    });
    expect(await order('a')).toEqual(answer);
    expect(await movementsOf(service, 'a')).toEqual(['bank payment 70.00', '_api payment 30.00']);
    expect((await service.get('/v1/payments?source=_api')).data).toMatchObject([
      { status: 'succeeded', method: 'cash', currency: 'USD', customer_id: 'ann', order_id: 'a' },
    ]);
    await drained(service, receiver);
    expect(receiver.types).toEqual(['order.fulfillable', 'payment.succeeded', 'payment.succeeded']);
  });

  test('is the money of a shop that only says it is paid', async () => {
    await service.play('shop', envelope('order.paid', { id: 'b', ...usd(10) }));
    expect(await created(write.pay('b', { amount: 10 }))).toMatchObject({
      amount_paid: '10.00',
      attention: [],
    });
  });

  test('counts once for each key, also when the calls come together', async () => {
    await ok(write.put('c', usd(10)));
    const calls = await Promise.all(
      [10, '10.00', 10, 10].map((amount) => write.pay('c', { amount }, 'receipt 1')),
    );
    expect(calls.map(({ status }) => status).sort()).toEqual([200, 200, 200, 201]);
    for (const { body } of calls) expect(body).toMatchObject({ amount_paid: '10.00' });

    await answered(409, write.pay('c', { amount: 11 }, 'receipt 1'));
    await answered(409, write.pay('a', { amount: 10 }, 'receipt 1'));
    await answered(409, write.refund('c', { amount: 10 }, 'receipt 1'));
    expect(await movementsOf(service, 'c')).toEqual(['_api payment 10.00']);
  });

  test('makes an order only if it names its currency', async () => {
    await answered(404, write.pay('d', { amount: 10 }));
    expect(await created(write.pay('d', usd(10)))).toMatchObject({ payment_status: 'paid' });
  });
});

describe('a recorded refund', () => {
  test("adds to a gateway's refunds, and is the refund that the shop tells of", async () => {
    await ok(write.put('e', usd(100)));
    await service.play('bank', paid('e', 'e', 100));
    await service.play('bank', envelope('payment.updated', { id: 'e', amount_refunded: 5 }, 10));
    const answer = await created(write.refund('e', { amount: 10, refunded_at: at(20) }));
    expect(answer).toMatchObject({
      amount_paid: '85.00',
      amount_refunded: '15.00',
      fulfillable: true,
    });
    expect(answer.payment_status).toBe('partially_refunded');

    await service.play(
      'shop',
      envelope('order.updated', { id: 'e', amount_paid: 85, amount_refunded: 15 }, 30),
    );
    expect(await movementsOf(service, 'e')).toEqual([
      'bank payment 100.00',
      'bank refund -5.00',
      '_api refund -10.00',
    ]);
    const totals = await service.get('/v1/totals?source=_api&from=2025-08-20&to=2025-08-21');
    expect(totals.data).toMatchObject([{ refunds: '10.00' }]);
  });

  test('may not be more than the order holds, also when the calls come together', async () => {
    await created(write.pay('f', usd(10)));
    const calls = await Promise.all([6, 6, 6].map((amount) => write.refund('f', { amount })));
    expect(calls.map(({ status }) => status).sort()).toEqual([201, 409, 409]);
    expect(calls.find(({ status }) => status === 409)!.body.details).toContain('4.00 USD');

    expect(await created(write.refund('f', { amount: 4 }, 'last'))).toMatchObject({
      payment_status: 'refunded',
    });
    await ok(write.refund('f', { amount: 4 }, 'last'));
    await answered(404, write.refund('nobody', { amount: 1 }));
  });

  test.each([
    ['a second payment', [100, 100], [100], [], { fulfillable: true, attention: [] }],
    ['one of two halves', [50, 50], [50], [], { fulfillable: false, attention: ['underpaid'] }],
    ['the shipping', [5, 95], [10], [], { fulfillable: true, attention: [] }],
    ['all, in parts, before a small payment', [30, 70], [40, 60], [20], { fulfillable: false }],
    ['all, before it is paid again', [100], [100], [100], { fulfillable: true, attention: [] }],
  ])('of %s', async (id, payments, refunds, later, expected) => {
    await ok(write.put(id, usd(100)));
    let seconds = 0;
    for (const amount of payments) await created(write.pay(id, { amount, paid_at: at(++seconds) }));
    for (const amount of refunds)
      await created(write.refund(id, { amount, refunded_at: at(++seconds) }));
    for (const amount of later) await created(write.pay(id, { amount, paid_at: at(++seconds) }));
    expect(await order(id)).toMatchObject(expected);
  });

  test('that is dated by its day alone does not come before the payment', async () => {
    await ok(write.put('g', usd(100)));
    await service.play('bank', paid('g', 'g', 100));
    const answer = await created(write.refund('g', { amount: 10, refunded_at: '2025-08-20' }));
    expect(answer).toMatchObject({ fulfillable: true, paid_at: '2025-08-20T10:00:00Z' });
  });
});

describe('resolving attention', () => {
  test('clears a flag until the movements change, and changes nothing else', async () => {
    await ok(write.put('h', usd(100)));
    const before = await created(write.pay('h', { amount: 99 }));
    expect(before.attention).toEqual(['underpaid']);

    const answer = await ok(write.resolve('h', 'UNDERPAID'));
    expect(answer).toEqual({
      ...before,
      attention: [],
      revision: 3,
      changed_at: answer.changed_at,
    });
    const writes = await writeCount(service);
    expect(await ok(write.resolve('h', 'underpaid'))).toEqual(answer);
    expect(await writeCount(service)).toBe(writes);

    expect(await ok(write.put('h', { status: 'processing' }))).toMatchObject({ attention: [] });
    expect(await created(write.pay('h', { amount: 0.5 }))).toMatchObject({
      attention: ['underpaid'],
    });
  });

  test('does not hide a flag that comes later, or let a disputed order ship', async () => {
    await ok(write.put('i', usd(10)));
    await service.play('bank', paid('i', 'i', 10));
    await ok(write.resolve('i', 'disputed'));
    await service.play('bank', envelope('payment.disputed', { id: 'i' }, 1));
    expect(await order('i')).toMatchObject({ attention: ['disputed'] });
    expect(await ok(write.resolve('i', 'disputed'))).toMatchObject({
      attention: [],
      fulfillable: false,
    });
  });

  test('shows a flag again when money in another currency comes', async () => {
    await ok(write.put('j', usd(10)));
    await created(write.pay('j', { amount: 5, currency: 'EUR' }));
    expect(await ok(write.resolve('j', 'currency_mismatch'))).toMatchObject({ attention: [] });
    const answer = await created(write.pay('j', { amount: 5, currency: 'EUR' }));
    expect(answer.attention).toEqual(['currency_mismatch']);
  });
});

test.each([
  ['amount', () => write.pay('a', {})],
  ['amount', () => write.pay('a', { amount: 0 })],
  ['amount', () => write.refund('a', { amount: '0.001' })],
  ['paid_at', () => write.pay('a', { amount: 1, paid_at: 'yesterday' })],
  ['paid_at', () => write.pay('a', { amount: 1, paid_at: '2999-01-01' })],
  ['refunded_at', () => write.refund('a', { amount: 1, refunded_at: '2999-01-01' })],
  ['currency', () => write.refund('a', usd(1))],
  ['note', () => write.pay('a', { amount: 1, note: 'n'.repeat(2001) })],
  ['note', () => write.pay('a', { amount: 1, note: { text: 'n' } })],
  ['Idempotency-Key', () => write.pay('a', { amount: 1 }, '')],
  ['Idempotency-Key', () => write.refund('a', { amount: 1 }, 'k'.repeat(256))],
  ['attention', () => write.resolve('a')],
  ['attention', () => write.resolve('a', 'late')],
  ['attention', () => service.api('POST', '/v1/orders/a/resolve', { attention: 'overpaid' })],
])('a bad %s gets a 400 that names it, and logs nothing', async (field, call) => {
  const before = await writeCount(service);
  expect((await answered(400, call())).details).toContain(field);
  expect(await writeCount(service)).toBe(before);
});

test('an erasure removes the notes, and keeps the money and the keys', async () => {
  await ok(write.put('k', { ...usd(10), customer_id: 'kim', metadata: { name: 'Kim Marker' } }));
  const payment = { amount: 12, note: 'from Kim Marker' };
  await created(write.pay('k', payment, 'k'));
  await created(write.refund('k', { amount: 1, note: 'to Kim Marker' }));
  await ok(
    service.api('POST', '/v1/orders/k/resolve', { attention: ['overpaid'], note: 'Kim Marker' }),
  );
  expect(await tablesWith(service, 'Kim Marker')).toContain('events');

  await erase(service, { customer_id: 'kim' });
  expect(await tablesWith(service, 'Kim Marker')).toEqual([]);
  expect(await ok(write.pay('k', payment, 'k'))).toMatchObject({
    amount_paid: '11.00',
    attention: [],
  });
  expect(await rebuild(service)).toEqual([]);
});
