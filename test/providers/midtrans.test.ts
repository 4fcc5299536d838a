import { expect, test } from 'vitest';
import { until } from '../support/client.ts';
import { SECRET } from '../support/environment.ts';
import { transaction, withSignatureKey } from '../support/providers/midtrans.ts';
import { mockMidtrans } from '../support/providers/mock-apis.ts';
import { useMock } from '../support/providers/mock-server.ts';
import { find, outcomeOf } from '../support/providers/shortcuts.ts';
import { useService } from '../support/service.ts';

const api = await useMock(mockMidtrans(SECRET));
const direct = { TYPE: 'midtrans', API_URL: api.url, CONFIRM: 'false' };
const shop = useService(() => ({
  confirmed: { TYPE: 'midtrans', API_URL: api.url },
  direct,
  retries: { ...direct, ORDER_ID_PATTERN: String.raw`^(\d+)-\d+$`, ORDER_PREFIX: 'toko-' },
}));
const play = (...bodies) => shop.play('direct', ...bodies);
const paymentOf = (order: string, source = 'direct') =>
  find(shop, 'payments', source, `tx-${order}`);

test('a capture and then its settlement change the status once', async () => {
  await play(transaction('captured-first', 'capture'));
  const captured = await find(shop, 'orders', 'captured-first');
  expect(captured).toMatchObject({ payment_status: 'paid', amount_paid: '89000.00' });
  await play(transaction('captured-first', 'settlement'));
  expect(await paymentOf('captured-first')).toMatchObject({
    status: 'succeeded',
    provider_status: 'settlement',
  });
  expect(await find(shop, 'orders', 'captured-first')).toMatchObject({
    revision: captured.revision,
  });
});

test('a deny reverses a settlement, and otherwise is a failure', async () => {
  await play(
    transaction('taken-back', 'settlement'),
    transaction('taken-back', 'deny'),
    transaction('o7b', 'deny'),
  );
  expect(await paymentOf('taken-back')).toMatchObject({ status: 'reversed' });
  expect(await find(shop, 'orders', 'taken-back')).toMatchObject({
    payment_status: 'unpaid',
    attention: ['reversed'],
  });
  expect(await paymentOf('o7b')).toMatchObject({ status: 'failed' });
});

test.each(['direct', 'confirmed'])(
  "the dashboard's test is ignored by a %s source",
  async (source) => {
    const body = transaction('payment_notif_test_G1_abc', 'settlement');
    expect(await outcomeOf(shop, source, body)).toMatchObject({
      status: 'ignored',
      reason: 'provider_test',
    });
    expect(api.callsTo('payment_notif_test')).toEqual([]);
  },
);

test('amounts are rupiah, and times are those of Jakarta', async () => {
  await play(
    transaction('rupiah', 'SETTLEMENT', { gross_amount: '10000.00', custom_field1: 'gift' }),
  );
  const payment = await paymentOf('rupiah');
  expect(payment).toMatchObject({
    amount: '10000.00',
    currency: 'IDR',
    paid_at: '2026-02-28T19:30:00Z',
  });
  expect(payment.metadata).toEqual({ custom_field1: 'gift' });
});

test('unconfirmed, a pending edited to settlement is quarantined', async () => {
  const edited = { ...transaction('tampered', 'pending'), transaction_status: 'settlement' };
  expect(await outcomeOf(shop, 'direct', edited)).toMatchObject({
    status: 'quarantined',
    reason: 'status_mismatch',
  });
  expect(await find(shop, 'orders', 'tampered')).toBeUndefined();
});

test.each([
  ['pending', 'pending'],
  ['authorize', 'authorized'],
])('by default, a %s edited to settlement never pays', async (real, status) => {
  const order = `tampered-${real}`;
  api.transactions.put(transaction(order, real));
  const edited = {
    ...withSignatureKey(transaction(order, real), SECRET),
    transaction_status: 'settlement',
  };
  await shop.send('confirmed', { ...edited, transaction_id: `made-up-${real}` });
  await shop.send('confirmed', edited);
  await until(async () => expect(await paymentOf(order, 'confirmed')).toMatchObject({ status }));
  await until(() => expect(api.callsTo(`made-up-${real}`)).not.toEqual([]));
  expect(await find(shop, 'orders', order)).toMatchObject({
    payment_status: 'pending',
    amount_paid: '0.00',
  });
  expect(await find(shop, 'payments', 'confirmed', `made-up-${real}`)).toBeUndefined();
});

test('a capture that is challenged is not paid until it is accepted', async () => {
  await play(transaction('fraud', 'capture', { fraud_status: 'challenge', status_code: '201' }));
  expect(await find(shop, 'orders', 'fraud')).toMatchObject({ payment_status: 'pending' });
  await play(transaction('fraud', 'capture'));
  expect(await find(shop, 'orders', 'fraud')).toMatchObject({ payment_status: 'paid' });
});

test('a resend is a duplicate however it is laid out, and a second refund is not', async () => {
  const first = transaction('resend', 'partial_refund', { refund_amount: '1000.00' });
  const reordered = Object.fromEntries(Object.entries(first).reverse());
  await play(first);
  expect((await shop.send('direct', reordered)).body.duplicate).toBe(true);
  await play({ ...first, refund_amount: '3000.00' });
  expect(await paymentOf('resend')).toMatchObject({ amount_refunded: '3000.00' });
});

test('ORDER_ID_PATTERN joins attempts into one order, and ORDER_PREFIX keeps it apart', async () => {
  await shop.play(
    'retries',
    transaction('1001-2', 'settlement'),
    transaction('1001-1', 'expire'),
    transaction('whole', 'pending'),
  );
  expect(await paymentOf('1001-1', 'retries')).toMatchObject({ order_id: 'toko-1001' });
  expect(await find(shop, 'orders', 'toko-1001')).toMatchObject({ payment_status: 'paid' });
  expect(await find(shop, 'orders', 'toko-whole')).toMatchObject({ payment_status: 'pending' });
  expect(await find(shop, 'orders', '1001')).toBeUndefined();
});
