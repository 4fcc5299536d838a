import { expect, test } from 'vitest';
import { find, outcomeOf, placeOrder } from '../support/providers/shortcuts.ts';
import {
  ACACIA,
  BASIL,
  invoice,
  stripeEvent,
  stripePayment,
  subscription,
  thinEvent,
  UNCAPTURED,
} from '../support/providers/stripe.ts';
import { useService } from '../support/service.ts';

const shop = useService(() => ({
  stripe: { TYPE: 'stripe' },
  shop: { TYPE: 'envelope' },
  yen: { TYPE: 'stripe', CURRENCY: 'JPY' },
}));
const play = (...events) => shop.play('stripe', ...events);
const paymentOf = (id: string) => find(shop, 'payments', 'stripe', id);

test.each([
  [2000, 5000],
  [5000, 2000],
])('running refund totals of %i and %i come to the larger', async (...totals) => {
  const { id, charge } = stripePayment(`totals-${totals[0]}`);
  await play(...totals.map((n) => stripeEvent('charge.refunded', charge({ amount_refunded: n }))));
  expect(await paymentOf(id)).toMatchObject({
    status: 'partially_refunded',
    amount: '90.00',
    amount_refunded: '50.00',
    ambiguous: false,
  });
});

test('previews, unknown types, test events and pings are acknowledged and ignored', async () => {
  const events = [
    ['unknown_type', stripeEvent('invoice.upcoming', invoice('', 'draft', { id: undefined }))],
    ['unknown_type', stripeEvent('invoice.upcoming', invoice('upcoming_in_1', 'draft'))],
    ['unknown_type', stripeEvent('customer.created', { id: 'cus_1', object: 'customer' })],
    [
      'mode_mismatch',
      stripeEvent('invoice.paid', invoice('in_testmode', 'paid'), 0, { livemode: false }),
    ],
    ['provider_test', thinEvent('v2.core.event_destination.ping')],
  ] as const;
  for (const [reason, event] of events) {
    expect(await outcomeOf(shop, 'stripe', event)).toMatchObject({ status: 'ignored', reason });
  }
  expect(await find(shop, 'invoices', 'stripe', 'in_testmode')).toBeUndefined();
});

test('an invoice has the same fields in the old and in the basil layout', async () => {
  const metadata = { order_id: 'layouts' };
  const old = { subscription: { id: 'sub_1' }, subscription_details: { metadata } };
  const basil = { parent: { subscription_details: { subscription: 'sub_1', metadata } } };
  for (const [id, layout] of Object.entries({ old, basil })) {
    await play(stripeEvent('invoice.paid', invoice(id, 'paid', layout)));
    expect(await find(shop, 'invoices', 'stripe', id)).toMatchObject({
      status: 'paid',
      subscription_id: 'sub_1',
      order_id: 'layouts',
      customer_id: 'cus_1',
      amount: '90.00',
      amount_paid: '90.00',
      paid_at: '2026-02-25T06:13:20Z',
    });
  }
});

test('a subscription has its price and its period in both layouts', async () => {
  const items = { data: [{ quantity: 2, plan: { amount: 1500, currency: 'usd' } }] };
  const old = { items, currency: undefined, current_period_end: 1_772_086_400 };
  for (const [id, layout] of Object.entries({ old, basil: {} })) {
    await play(stripeEvent('customer.subscription.created', subscription(id, 'active', layout)));
    expect(await find(shop, 'subscriptions', 'stripe', id)).toMatchObject({
      amount: '30.00',
      currency: 'USD',
      current_period_end: '2026-02-26T06:13:20Z',
    });
  }
});

test.each([
  ['idr', 1_000_000, '10000.00'],
  ['jpy', 500, '500'],
  ['isk', 500, '5'],
  ['ugx', 500, '5'],
  ['mga', 500, '500.00'],
  ['kwd', 5120, '5.120'],
])("%s %i is %s, by Stripe's own decimals", async (currency, amount_due, amount) => {
  await play(stripeEvent('invoice.finalized', invoice(currency, 'open', { currency, amount_due })));
  expect(await find(shop, 'invoices', 'stripe', currency)).toMatchObject({ amount });
});

test("an object with no currency is in the source's", async () => {
  await shop.play(
    'yen',
    stripeEvent('invoice.paid', invoice('in_1', 'paid', { currency: undefined })),
  );
  expect(await find(shop, 'invoices', 'yen', 'in_1')).toMatchObject({
    amount: '9000',
    currency: 'JPY',
  });
});

test('a refunded payment stays so after a later intent or an update to a failed charge', async () => {
  const { id, intent, charge } = stripePayment('stays-refunded');
  const declined = charge({
    id: 'ch_first',
    status: 'failed',
    ...UNCAPTURED,
    payment_method_details: { type: 'link' },
  });
  await play(
    stripeEvent('charge.refunded', charge({ amount_refunded: 9000 }), 10),
    stripeEvent('payment_intent.succeeded', intent('succeeded'), 20),
    stripeEvent('charge.updated', declined, 30),
  );
  expect(await paymentOf(id)).toMatchObject({
    status: 'refunded',
    amount_refunded: '90.00',
    method: 'card',
  });
  expect(await find(shop, 'orders', 'stays-refunded')).toMatchObject({
    payment_status: 'refunded',
    amount_paid: '0.00',
  });
});

test.each([BASIL, ACACIA])(
  'on %s, a hold is pending, and a partial capture no refund',
  async (api_version) => {
    const key = `hold-${api_version}`;
    const { id, charge, refund } = stripePayment(key);
    const old = api_version === ACACIA;
    await placeOrder(shop, key, 90, 'USD');
    await play(stripeEvent('charge.succeeded', charge(UNCAPTURED), 0, { api_version }));
    expect(await paymentOf(id)).toMatchObject({ status: 'authorized' });
    expect(await find(shop, 'orders', key)).toMatchObject({ payment_status: 'pending' });

    const captured = charge({ amount_captured: 5000, amount_refunded: old ? 4000 : 0 });
    await play(stripeEvent('charge.captured', captured, 10, { api_version }));
    if (old) await play(stripeEvent('refund.created', refund('rest', 4000), 10, { api_version }));
    expect(await paymentOf(id)).toMatchObject({
      status: 'succeeded',
      amount: '50.00',
      amount_refunded: '0.00',
    });
    expect(await find(shop, 'orders', key)).toMatchObject({
      payment_status: 'partially_paid',
      amount_paid: '50.00',
    });

    await play(stripeEvent('refund.created', refund('real', 4000), 20, { api_version }));
    expect(await paymentOf(id)).toMatchObject({
      status: 'partially_refunded',
      amount_refunded: '40.00',
    });
  },
);

test('a Checkout Session names the order of its payment, or of its invoice', async () => {
  const { id, intent, session } = stripePayment('checkout');
  const subscribed = { payment_intent: null, invoice: 'in_checkout', client_reference_id: 'plan' };
  await play(
    stripeEvent('checkout.session.completed', session({ metadata: { cart: '7' } })),
    stripeEvent('payment_intent.succeeded', intent('succeeded', { metadata: {} }), 1),
    stripeEvent('checkout.session.completed', session(subscribed)),
    stripeEvent('invoice.paid', invoice('in_checkout', 'paid'), 1),
  );
  expect(await paymentOf(id)).toMatchObject({ order_id: 'checkout', metadata: { cart: '7' } });
  for (const order of ['checkout', 'plan']) {
    expect(await find(shop, 'orders', order)).toMatchObject({
      payment_status: 'paid',
      amount_paid: '90.00',
    });
  }
});

test('a session pays its order alone, but not before its money has come', async () => {
  const { session } = stripePayment('async');
  await play(stripeEvent('checkout.session.completed', session({ payment_status: 'unpaid' })));
  expect(await find(shop, 'orders', 'async')).toMatchObject({ payment_status: 'pending' });
  await play(stripeEvent('checkout.session.async_payment_succeeded', session(), 60));
  expect(await find(shop, 'orders', 'async')).toMatchObject({ payment_status: 'paid' });
});

test('an invoice payment ties a payment to its invoice', async () => {
  const { id, intent } = stripePayment('link');
  const link = {
    id: 'inpay_1',
    object: 'invoice_payment',
    invoice: 'in_link',
    status: 'paid',
    payment: { payment_intent: id },
  };
  await play(
    stripeEvent('invoice_payment.paid', link),
    stripeEvent('payment_intent.succeeded', intent('succeeded')),
  );
  expect(await paymentOf(id)).toMatchObject({ invoice_id: 'in_link', amount: '90.00' });
});

test('an unknown status is quarantined with its name', async () => {
  const event = stripeEvent('invoice.updated', invoice('in_odd', 'levitating'));
  expect(await outcomeOf(shop, 'stripe', event)).toMatchObject({
    status: 'quarantined',
    reason: 'domain_error',
    details: expect.stringContaining('levitating'),
  });
});
