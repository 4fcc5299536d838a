import { expect, test } from 'vitest';
import { drained, subscribe } from '../delivery/receiver.ts';
import { rebuild } from '../support/commands.ts';
import { erase, tablesWith } from '../support/erasure.ts';
import { envelope } from '../support/events.ts';
import { find } from '../support/providers/shortcuts.ts';
import {
  invoice,
  invoicePayment,
  stripeEvent,
  stripePayment,
} from '../support/providers/stripe.ts';
import { useService } from '../support/service.ts';
import { answered, movementsOf, ok, paid, usd, writeCount, writesOf } from './calls.ts';

const service = useService({
  bank: { TYPE: 'envelope' },
  stripe: { TYPE: 'stripe' },
  sandbox: { TYPE: 'envelope', MODE: 'test', ORDER_PREFIX: 'test-' },
});
const write = writesOf(service);

test('a payment moves with its refunds, whatever its sender says later', async () => {
  await ok(write.put('right', usd(10)));
  await service.play('bank', paid('p', 'wrong', 10));
  const before = new Date(service.clock.now()).toISOString();
  service.clock.advance(1000);
  const receiver = await subscribe(service, {
    event_types: ['order.fulfillable', 'order.removed'],
  });

  const answer = await ok(write.assign('payments/bank/p', 'right'));
  expect(answer).toMatchObject({ id: 'p', source: 'bank', order_id: 'right', revision: 2 });
  expect(await service.get('/v1/payments/bank/p')).toEqual(answer);
  expect(await find(service, 'orders', 'wrong')).toBeUndefined();
  await drained(service, receiver);
  expect(receiver.types).toEqual(['order.fulfillable', 'order.removed']);
  for (const { body } of receiver.requests) expect(body.cause.source).toBe('_api');

  await service.play(
    'bank',
    envelope('payment.updated', { id: 'p', order_id: 'wrong', amount_refunded: 1 }, 9),
  );
  expect(await movementsOf(service, 'right')).toEqual(['bank payment 10.00', 'bank refund -1.00']);
  expect((await service.get('/v1/orders/right/events')).data).toContainEqual(
    expect.objectContaining({ source: '_api', type: 'payment.assigned', resource_source: 'bank' }),
  );
  expect(await service.get(`/v1/payments/bank/p?as_of=${before}`)).toMatchObject({
    order_id: 'wrong',
  });
  expect(await service.get('/v1/orders/right?as_of=2999-01-01')).toMatchObject({
    amount_paid: '9.00',
  });
});

test('the latest assignment holds, and a repeat logs nothing', async () => {
  await service.play('bank', paid('q', null, 10));
  const before = await writeCount(service);
  for (const id of ['q1', 'q2', 'q2', 'q1', 'q1']) {
    expect(await ok(write.assign('payments/bank/q', id))).toMatchObject({ order_id: id });
  }
  expect(await writeCount(service)).toBe(before + 3);
});

test('an invoice takes its payments along, but not one that has an assignment of its own', async () => {
  await service.play(
    'stripe',
    stripeEvent('invoice.paid', invoice('in_r', 'paid', { metadata: { order_id: 'r' } })),
    stripeEvent('payment_intent.succeeded', stripePayment('r').intent('succeeded')),
    stripeEvent('invoice_payment.paid', invoicePayment('r')),
  );
  await ok(write.assign('invoices/stripe/in_r', 'r2'));
  expect(await movementsOf(service, 'r2')).toEqual(['stripe payment 90.00']);
  expect(await find(service, 'orders', 'r')).toBeUndefined();

  await ok(write.assign('payments/stripe/pi_r', 'r3'));
  expect(await movementsOf(service, 'r3')).toEqual(['stripe payment 90.00']);
  expect(await service.get('/v1/orders/r2')).toMatchObject({ payment_status: 'unpaid' });
});

test.each([
  ['s', 'payments/stripe/pi_s'],
  ['t', 'invoices/stripe/in_t'],
])('money that a guess had linked still counts once: order %s', async (id, path) => {
  await service.play(
    'stripe',
    stripeEvent('invoice.paid', invoice(`in_${id}`, 'paid', { metadata: { order_id: id } })),
    stripeEvent('payment_intent.succeeded', stripePayment(id).intent('succeeded')),
  );
  for (const target of [`${id}2`, `${id}3`]) {
    await ok(write.assign(path, target));
    expect(await movementsOf(service, id)).toEqual([]);
    expect(await movementsOf(service, target)).toEqual(['stripe payment 90.00']);
  }
});

test('money does not move across modes, or with bad input', async () => {
  await service.play('sandbox', paid('u', 'u', 10));
  const before = await writeCount(service);
  expect((await answered(409, write.assign('payments/sandbox/u', 'right'))).details).toMatch(
    /test.*live/,
  );
  await answered(409, write.assign('payments/sandbox/u', 'new'));
  await answered(409, write.assign('payments/bank/p', 'test-u'));
  await answered(404, write.assign('payments/bank/none', 'right'));
  for (const body of [{}, { order_id: null }, { order_id: '' }, { order_id: 'x'.repeat(256) }]) {
    const { details } = await answered(400, service.api('PATCH', '/v1/payments/bank/p', body));
    expect(details).toMatch(/^order_id /);
  }
  expect(await writeCount(service)).toBe(before);
  await ok(write.assign('payments/sandbox/u', 'test-v'));
});

test('assignments survive a replay, a rebuild from the log alone, and an erasure', async () => {
  await service.play('bank', paid('w', null, 10));
  await ok(
    service.api('PATCH', '/v1/payments/bank/w', { order_id: 'w', note: 'Wes Marker called' }),
  );
  const state = () => service.sql('SELECT id, order_id FROM tangguh.payments ORDER BY id');
  const before = await state();

  expect(await ok(service.api('POST', '/v1/events/replay'))).toMatchObject({ changed: 0 });
  await service.sql('DELETE FROM tangguh.outcomes');
  await service.sql('DELETE FROM tangguh.resources');
  await rebuild(service);
  expect(await state()).toEqual(before);

  await erase(service, { order_id: 'w' });
  expect(await tablesWith(service, 'Wes Marker')).toEqual([]);
  expect(await rebuild(service)).toEqual([]);
  expect(await state()).toEqual(before);
});
