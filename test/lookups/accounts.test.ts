import { describe, expect, test } from 'vitest';
import { mockStripe, mockXendit } from '../support/providers/mock-apis.ts';
import { useMock } from '../support/providers/mock-server.ts';
import { atRest, becomes, find, outcomeOf, pass } from '../support/providers/shortcuts.ts';
import {
  invoice,
  stripeEvent,
  stripePayment,
  subscription,
  subscriptionChange,
  thinEvent,
} from '../support/providers/stripe.ts';
import { xenditInvoice, xenditPayment, xenditRefund } from '../support/providers/xendit.ts';
import { useService } from '../support/service.ts';

const stripe = await useMock(mockStripe('rk_1'));
const xendit = await useMock(mockXendit('xnd_1'));
const shop = useService({
  stripe: { TYPE: 'stripe', API_URL: stripe.url, API_KEY: 'rk_1', ORDER_PREFIX: 's-' },
  xendit: { TYPE: 'xendit', API_URL: xendit.url, API_KEY: 'xnd_1', ORDER_PREFIX: 'x-' },
});
stripe.now = () => shop.clock.now();
const reconcile = (path: string) => shop.api('POST', `/v1/${path}/reconcile`);

describe('a connected account of Stripe', () => {
  const account = 'acct_seller';
  const { objects } = stripe.account(account);

  test('has its thin event looked up, and what that found can be reconciled', async () => {
    const { id, intent, charge, refund } = stripePayment('thin');
    objects.put(intent('succeeded'), charge());
    const event = thinEvent('v1.charge.succeeded', charge());
    await shop.play('stripe', { ...event, context: account });
    await becomes(shop, 'orders/s-thin', { payment_status: 'paid' });
    expect(stripe.callsTo('ch_thin').map(({ headers }) => headers['stripe-account'])).toEqual([
      account,
    ]);

    objects.put(refund('a', 2000));
    await reconcile(`payments/stripe/${id}`);
    await becomes(shop, 'orders/s-thin', { amount_paid: '70.00' });
  });

  test('is sent as a context if it is a path', async () => {
    const context = 'acct_platform/acct_seller';
    stripe.account(context).objects.put(invoice('in_path', 'paid'));
    await shop.play('stripe', {
      ...thinEvent('v1.invoice.paid', invoice('in_path', 'paid')),
      context,
    });
    await becomes(shop, 'invoices/stripe/in_path', { status: 'paid' });
    expect(stripe.callsTo('in_path')[0].headers).toMatchObject({ 'stripe-context': context });
  });

  test('has its ties broken', async () => {
    objects.put(subscription('tie', 'active'));
    await shop.play(
      'stripe',
      { ...subscriptionChange('tie', 'active', 'past_due'), account },
      { ...subscriptionChange('tie', 'past_due', 'active'), account },
    );
    await pass(shop, 2000);
    await becomes(shop, 'subscriptions/stripe/tie', { status: 'active', ambiguous: false });
  });

  test('has its unfinished payments looked up, also when their bodies are gone', async () => {
    const { intent } = stripePayment('slow');
    const event = stripeEvent('payment_intent.processing', intent('processing'), 0, { account });
    await shop.play('stripe', event);
    await shop.sql('UPDATE tangguh.events SET body = NULL WHERE event_id = $1', [event.id]);
    objects.put(intent('succeeded'));
    await pass(shop, 11 * 60_000);
    await becomes(shop, 'orders/s-slow', { payment_status: 'paid' });
  });

  test("is searched for an order that it has named, and so is the platform's own", async () => {
    const paid = (key: string) =>
      stripePayment(key).intent('succeeded', { metadata: { order_id: 'split' } });
    objects.put(paid('told'), paid('lost'));
    stripe.objects.put(paid('own'));
    await shop.play(
      'stripe',
      stripeEvent('payment_intent.succeeded', paid('told'), 0, { account }),
    );
    await reconcile('orders/s-split');
    await becomes(shop, 'orders/s-split', { amount_paid: '270.00' });
  });

  test('that refuses the key keeps its event waiting, and is named', async () => {
    const event = thinEvent('v1.invoice.paid', invoice('in_revoked', 'paid'));
    await shop.play('stripe', { ...event, context: 'acct_revoked' });
    await pass(shop, 31 * 60_000);
    expect(await find(shop, 'events', 'stripe', event.id)).toMatchObject({
      status: 'pending',
      details: expect.stringMatching(/in the account acct_revoked, .*HTTP 403/),
    });
  });
});

describe('a sub-account of Xendit', () => {
  const { invoices, payments, refunds } = xendit.account('seller');

  test('has its invoice confirmed, and reconciled with its refunds', async () => {
    const paid = xenditInvoice('sub', 'PAID', { user_id: 'seller' });
    invoices.put(paid);
    await shop.play('xendit', paid);
    await becomes(shop, 'orders/x-sub', { payment_status: 'paid' });

    refunds.put(xenditRefund('sub', 'a', 9000, 'SUCCEEDED', { invoice_id: paid.id }).data);
    await reconcile(`invoices/xendit/${paid.id}`);
    await becomes(shop, 'orders/x-sub', { amount_paid: '80000.00' });
  });

  test('has its payment found by a refund, and then reconciled', async () => {
    const refund = xenditRefund('pay', 'a', 9000, 'SUCCEEDED', { payment_id: 'pr-pay' });
    refunds.put(refund.data);
    payments.put(xenditPayment('pay', 'SUCCEEDED').data);
    xendit.account('seller').requests.put({
      payment_request_id: 'pr-pay',
      status: 'SUCCEEDED',
      latest_payment_id: 'py-pay',
    });
    await shop.play('xendit', { ...refund, business_id: 'seller' });
    await becomes(shop, 'payments/xendit/py-pay', { id: 'py-pay' });
    await reconcile('payments/xendit/py-pay');
    await becomes(shop, 'orders/x-pay', { amount_paid: '80000.00' });
  });

  test('is not hidden by a callback that names another', async () => {
    const paid = xenditInvoice('both', 'PAID', { user_id: 'seller' });
    await shop.play('xendit', { ...paid, user_id: 'nobody', amount: 1 }, paid);
    await shop.play('xendit', { ...paid, user_id: 'no-one', amount: 2 });
    invoices.put(paid);
    await pass(shop, 60_000);
    await becomes(shop, 'orders/x-both', { amount_paid: '89000.00' });
  });

  test("is not asked for a callback of the key's own account", async () => {
    const paid = xenditInvoice('own', 'PAID', { user_id: 'master' });
    xendit.invoices.put(paid);
    await shop.play('xendit', paid);
    await becomes(shop, 'orders/x-own', { payment_status: 'paid' });
    expect(xendit.calls.filter(({ headers }) => headers['for-user-id'] === 'master')).toEqual([]);

    xendit.invoices.put({ ...paid, id: 'second' });
    await reconcile('orders/x-own');
    await becomes(shop, 'orders/x-own', { amount_paid: '178000.00' });
  });

  test('is asked after a replay, for a callback that was stored without its account', async () => {
    const paid = xenditInvoice('earlier', 'PAID', { user_id: 'seller' });
    const { event_id } = await outcomeOf(shop, 'xendit', paid);
    await shop.sql('UPDATE tangguh.outcomes SET facts = NULL WHERE event_id = $1', [event_id]);
    await atRest(shop);
    invoices.put(paid);
    await shop.api('POST', `/v1/events/xendit/${event_id}/replay`);
    await becomes(shop, 'orders/x-earlier', { payment_status: 'paid' });
  });

  test('that is made up ends as not found, and text that is no id is never sent', async () => {
    const names = ['made-up', 'seller\r\nx-extra: 1', 'seller, other', '@127.0.0.1:1', { id: 1 }];
    const events = [];
    for (const [n, user_id] of names.entries()) {
      const paid = xenditInvoice(`odd${n}`, 'PAID', { user_id });
      invoices.put(paid);
      events.push(await outcomeOf(shop, 'xendit', paid));
    }
    await pass(shop, 30 * 60_000);
    const ends = [];
    for (const { event_id } of events) {
      ends.push(await becomes(shop, `events/xendit/${event_id}`, { reason: 'not_found' }));
    }
    expect(ends[0].details).toMatch(/in the account made-up, .*HTTP 403/);
    const sent = xendit.callsTo('inv-odd').map(({ headers }) => headers['for-user-id']);
    expect(new Set(sent)).toEqual(new Set([undefined, 'made-up']));
  });

  test("does not keep an unconfirmed callback out of its customer's erasure", async () => {
    const callback = xenditInvoice('erased', 'PAID', { user_id: 'seller', customer_id: 'siti' });
    const { event_id } = await outcomeOf(shop, 'xendit', callback);
    await atRest(shop);
    await shop.api('POST', '/v1/erasures', { customer_id: 'siti' });
    expect(await find(shop, 'events', 'xendit', event_id)).toMatchObject({ body: 'erased' });
  });
});
