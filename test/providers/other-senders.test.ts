import { createHmac } from 'node:crypto';
import * as octokit from '@octokit/webhooks-methods';
import { expect, test } from 'vitest';
import { Payload } from '../../src/providers/payload.ts';
import { paddleEvent, paddleSubscription, paddleTransaction } from '../support/providers/paddle.ts';
import { shopifyOrder } from '../support/providers/shopify.ts';
import { find, outcomeOf } from '../support/providers/shortcuts.ts';
import { SECRET, sourceOf } from '../support/providers/source.ts';
import { useService } from '../support/service.ts';

const shop = useService(() => ({
  paddle: { TYPE: 'paddle' },
  shopify: { TYPE: 'shopify' },
  standard: { TYPE: 'standard' },
  github: { TYPE: 'github' },
  kasir: { TYPE: 'custom', MODULE: 'examples/custom-provider/kasir.mjs' },
}));

test('a Paddle transaction is an invoice, and a subscription has its price and period', async () => {
  const ending = paddleSubscription('1', 'active', { scheduled_change: { action: 'cancel' } });
  await shop.play(
    'paddle',
    paddleEvent('transaction.completed', paddleTransaction('euro', 'completed')),
    paddleEvent('transaction.paid', paddleTransaction('yen', 'paid', { currency_code: 'JPY' })),
    paddleEvent('subscription.updated', ending),
  );
  expect(await find(shop, 'orders', 'euro')).toMatchObject({
    payment_status: 'paid',
    amount_paid: '45.00',
  });
  expect(await find(shop, 'orders', 'yen')).toMatchObject({ amount_paid: '4500' });
  expect(await find(shop, 'subscriptions', 'paddle', 'sub_1')).toMatchObject({
    status: 'active',
    amount: '45.00',
    cancel_at_period_end: true,
    current_period_end: '2026-04-01T00:00:00Z',
  });
});

test("Paddle's simulator, a Shopify test order and GitHub's ping are ignored", async () => {
  const simulated = {
    ...paddleEvent('transaction.paid', paddleTransaction('simulated', 'paid')),
    event_id: 'ntfsimevt_1',
  };
  expect(await outcomeOf(shop, 'paddle', simulated)).toMatchObject({ reason: 'provider_test' });
  const order = shopifyOrder('simulated', 'paid', 0, { test: true });
  expect(await outcomeOf(shop, 'shopify', order)).toMatchObject({ reason: 'mode_mismatch' });
  const ping = await outcomeOf(shop, 'github', { zen: 'Hi' }, { 'x-github-event': 'ping' });
  expect(ping).toMatchObject({ reason: 'provider_test' });
  expect(await find(shop, 'orders', 'simulated')).toBeUndefined();
});

test('a Shopify body says the same under any topic and id', async () => {
  const body = shopifyOrder('any-topic', 'pending');
  await shop.play('shopify', body);
  const before = await find(shop, 'orders', 'any-topic');
  expect(before).toMatchObject({
    status: 'open',
    payment_status: 'pending',
    metadata: { gift: 'yes' },
  });
  for (const topic of ['orders/paid', 'orders/cancelled', 'orders/delete']) {
    const headers = { 'x-shopify-topic': topic, 'x-shopify-webhook-id': topic.slice(7) };
    expect(await outcomeOf(shop, 'shopify', body, headers)).toMatchObject({ status: 'unchanged' });
  }
  expect({
    ...(await find(shop, 'orders', 'any-topic')),
    last_event_id: before.last_event_id,
  }).toEqual(before);

  const product = { id: 5, admin_graphql_api_id: 'gid://shopify/Product/5', cancelled_at: null };
  const outcome = await outcomeOf(shop, 'shopify', product, { 'x-shopify-topic': 'orders/paid' });
  expect(outcome).toMatchObject({ status: 'ignored' });
});

test('a Shopify id keeps all its digits', async () => {
  await shop.play(
    'shopify',
    JSON.stringify(shopifyOrder('ID', 'paid')).replace('"ID"', '9007199254740993'),
  );
  expect(await find(shop, 'orders', '9007199254740993')).toMatchObject({
    payment_status: 'paid',
    amount: '120.00',
  });
});

test('a standard body is projected if it has a type and data, and stored if not', async () => {
  const data = { id: 'p1', order_id: 'standard', amount: '19.99', currency: 'usd' };
  await shop.play('standard', {
    type: 'payment.completed',
    timestamp: '2026-03-01T00:00:00Z',
    data,
  });
  expect(await find(shop, 'orders', 'standard')).toMatchObject({
    payment_status: 'paid',
    amount_paid: '19.99',
  });
  expect(await outcomeOf(shop, 'standard', [1, 2])).toMatchObject({ status: 'ignored' });
});

test("GitHub's form encoding is verified as it came, and forwarded as JSON", async () => {
  const json = { action: 'opened', title: 'a+b & ☕' };
  const form = new URLSearchParams({ payload: JSON.stringify(json) }).toString();
  const headers = {
    'content-type': 'application/x-www-form-urlencoded',
    'x-hub-signature-256': await octokit.sign(SECRET, form),
    'x-github-event': 'issues',
    'x-github-delivery': 'd1',
  };
  expect((await shop.post('github', { body: form, headers })).body).toMatchObject({
    ok: true,
    event_id: 'd1',
  });
  expect(await find(shop, 'events', 'github', 'd1')).toMatchObject({ type: 'issues.opened' });
  expect(sourceOf('github').provider.forward!(new Payload(Buffer.from(form)))).toEqual(json);
});

test('a custom source verifies, dedupes, orders and quarantines like any other', async () => {
  const post = async (state: string, changed_at: number, secret = SECRET) => {
    const form = `notification_id=n${changed_at}&payment_id=k1&reference=INV%2F7&total=89000&state=${state}&changed_at=${changed_at}`;
    const signature = createHmac('sha256', secret).update(form).digest('hex');
    return (await shop.post('kasir', { body: form, headers: { 'x-kasir-signature': signature } }))
      .body;
  };
  expect(await post('PAID', 20, 'wrong')).toMatchObject({ reason: 'invalid_signature' });
  const unsigned = await shop.post('kasir', { body: 'state=PAID', headers: {} });
  expect(unsigned.body).toMatchObject({ reason: 'missing_header' });
  expect(await post('PAID', 20)).toMatchObject({ reason: 'queued' });
  expect(await post('PAID', 20)).toMatchObject({ reason: 'duplicate' });
  expect(await post('WAITING', 10)).toMatchObject({ reason: 'queued' });
  expect(await post('LOST', 30)).toMatchObject({ reason: 'quarantined' });
  await shop.settled();
  expect(await find(shop, 'orders', 'INV/7')).toMatchObject({
    payment_status: 'paid',
    amount_paid: '89000.00',
    currency: 'IDR',
  });
});
