import { expect, test } from 'vitest';
import { mockXendit } from '../support/providers/mock-apis.ts';
import { useMock } from '../support/providers/mock-server.ts';
import { atRest, becomes, find, outcomeOf, pass } from '../support/providers/shortcuts.ts';
import { xenditInvoice, xenditPayment, xenditRefund } from '../support/providers/xendit.ts';
import { useService } from '../support/service.ts';

const api = await useMock(mockXendit('xnd_1'));
const shop = useService({ xendit: { TYPE: 'xendit', API_URL: api.url, API_KEY: 'xnd_1' } });

test('with a key, a callback counts for what Xendit answers', async () => {
  api.invoices.put(xenditInvoice('forged', 'PENDING'), xenditInvoice('real', 'SETTLED'));
  await shop.play('xendit', xenditInvoice('forged', 'PAID'), xenditInvoice('real', 'PAID'));
  await becomes(shop, 'orders/forged', { payment_status: 'unpaid' });
  await becomes(shop, 'orders/real', { payment_status: 'paid' });
});

test('a payment is confirmed with its refunds', async () => {
  const payment = xenditPayment('v3', 'SUCCEEDED');
  api.payments.put(payment.data);
  api.refunds.put(xenditRefund('v3', 'a', 9000).data);
  await shop.play('xendit', payment);
  await becomes(shop, 'orders/v3', {
    payment_status: 'partially_refunded',
    amount_paid: '80000.00',
  });
});

test('a payment of the older API is found by its request, and so is the payment of a refund', async () => {
  const older = { id: 'ewc_1', payment_id: undefined, payment_method: { id: 'pm-1' } };
  const payment = xenditPayment('v2', 'SUCCEEDED', 0, older);
  const refund = xenditRefund('v2', 'a', 89000, 'SUCCEEDED', { payment_id: 'pr-v2' });
  api.payments.put(payment.data);
  api.requests.put({ id: 'pr-v2', status: 'SUCCEEDED', payment_method: { id: 'pm-1' } });
  api.refunds.put(refund.data);
  await shop.play('xendit', payment, refund);
  await becomes(shop, 'payments/xendit/ewc_1', { status: 'refunded', order_id: 'v2' });
});

test("a dashboard's test payment does not wait for ever, and pays nothing", async () => {
  const made = xenditPayment('canned', 'SUCCEEDED', 0, { payment_id: 'not-an-id' });
  const { event_id } = await outcomeOf(shop, 'xendit', made);
  await pass(shop, 30 * 60_000);
  await becomes(shop, `events/xendit/${event_id}`, { status: 'quarantined', reason: 'not_found' });
  expect(await find(shop, 'orders', 'canned')).toBeUndefined();
});

test('Rate-Limit-Reset pauses lookups after a 429, and after no other failure', async () => {
  api.invoices.put(xenditInvoice('failed', 'PAID'), xenditInvoice('throttled', 'PAID'));
  api.misbehave('fail', 'inv-failed', 1);
  await shop.play('xendit', xenditInvoice('failed', 'PAID'));
  await pass(shop, 2000);
  expect(await find(shop, 'orders', 'failed')).toMatchObject({ payment_status: 'paid' });

  api.misbehave('throttle', 'inv-throttled', 1);
  await shop.play('xendit', xenditInvoice('throttled', 'PAID'));
  await atRest(shop);
  shop.clock.advance(40_000);
  await atRest(shop);
  expect(api.callsTo('inv-throttled')).toHaveLength(1);
  shop.clock.advance(19_000);
  await becomes(shop, 'orders/throttled', { payment_status: 'paid' });
});
