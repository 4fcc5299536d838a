import { describe, expect, test } from 'vitest';
import { mockPaddle, mockStripe, mockXendit } from '../support/providers/mock-apis.ts';
import { useMock } from '../support/providers/mock-server.ts';
import { paddleAdjustment, paddleEvent, paddleTransaction } from '../support/providers/paddle.ts';
import { atRest, becomes, find } from '../support/providers/shortcuts.ts';
import { invoice, stripePayment, subscription, T0 } from '../support/providers/stripe.ts';
import { xenditInvoice, xenditPayment, xenditRefund } from '../support/providers/xendit.ts';
import { useService } from '../support/service.ts';

const stripe = await useMock(mockStripe('rk_1'));
const paddle = await useMock(mockPaddle('pdl_1'));
const xendit = await useMock(mockXendit('xnd_1'));
const shop = useService({
  stripe: { TYPE: 'stripe', API_URL: stripe.url, API_KEY: 'rk_1', ORDER_PREFIX: 's-' },
  paddle: { TYPE: 'paddle', API_URL: paddle.url, API_KEY: 'pdl_1', ORDER_PREFIX: 'p-' },
  xendit: {
    TYPE: 'xendit',
    API_URL: xendit.url,
    API_KEY: 'xnd_1',
    ORDER_PREFIX: 'x-',
    CONFIRM: 'false',
  },
});

async function reconcile(path: string) {
  expect((await shop.api('POST', `/v1/${path}/reconcile`)).status).toBe(202);
  await atRest(shop);
}

describe('at Stripe', () => {
  /**
   * An invoice of 90.00, paid by 60.00 of which 10.00 is refunded, and by 30.00 of which a dispute takes
   * 5.00. Only invoice payments link them, so its order has 75.00 only if all of that is found.
   */
  function putInvoice(key: string, more: object = { metadata: { order_id: key } }) {
    const parts = [6000, 3000].map((amount) => {
      const payment = stripePayment(`${key}_${amount}`);
      const own = { amount, metadata: {} };
      stripe.objects.put(
        payment.intent('succeeded', { ...own, amount_received: amount }),
        payment.charge({ ...own, amount_captured: amount, disputed: amount === 3000 }),
        {
          id: `inpay_${key}_${amount}`,
          object: 'invoice_payment',
          invoice: `in_${key}`,
          payment: { type: 'payment_intent', payment_intent: payment.id },
          status: 'paid',
          amount_paid: amount,
          currency: 'usd',
          created: T0,
          livemode: true,
          status_transitions: { paid_at: T0 },
        },
      );
      return payment;
    });
    stripe.objects.put(invoice(`in_${key}`, 'paid', more), parts[0].refund('a', 1000), {
      ...parts[1].dispute('lost'),
      amount: 500,
    });
  }
  const ofSubscription = (id: string, metadata = {}) => ({
    billing_reason: 'subscription_create',
    parent: { subscription_details: { subscription: id, metadata } },
  });
  const WHOLE = { amount_paid: '75.00', amount_refunded: '10.00' };

  test.each([
    ['an order', 'a', 'orders/s-a'],
    ['an invoice', 'b', 'invoices/stripe/in_b'],
    ['one of the payments', 'c', 'payments/stripe/pi_c_3000'],
    ['a charge', 'd', 'payments/stripe/ch_d_3000'],
  ])('reconciling %s finds all that is linked to it', async (_, key, path) => {
    putInvoice(key);
    await reconcile(path);
    expect(await find(shop, 'orders', `s-${key}`)).toMatchObject(WHOLE);
    expect(stripe.callsTo(`/v1/invoices/in_${key}`)).toHaveLength(1);
  });

  test('an order is found through its subscription', async () => {
    const metadata = { order_id: 'plan' };
    stripe.objects.put(subscription('sub_plan', 'active', { metadata }));
    putInvoice('plan', ofSubscription('sub_plan', metadata));
    await reconcile('orders/s-plan');
    expect(await find(shop, 'orders', 's-plan')).toMatchObject(WHOLE);
  });

  test('an order is found through a charge that has no intent', async () => {
    stripe.objects.put(stripePayment('bare').charge({ payment_intent: null }));
    await reconcile('orders/s-bare');
    expect(await find(shop, 'orders', 's-bare')).toMatchObject({ amount_paid: '90.00' });
  });

  test('an invoice finds the Checkout Session that names its order', async () => {
    const links = { payment_intent: null, invoice: 'in_checkout', subscription: 'sub_checkout' };
    stripe.objects.put(stripePayment('checkout').session(links));
    putInvoice('checkout', ofSubscription('sub_checkout'));
    await reconcile('invoices/stripe/in_checkout');
    expect(await find(shop, 'orders', 's-checkout')).toMatchObject(WHOLE);
  });

  test('a backfill finds the links too', async () => {
    putInvoice('old');
    await shop.api('POST', '/v1/sources/stripe/backfill');
    await becomes(shop, 'orders/s-old', WHOLE);
  });

  test('every call so far has named its API version', () => {
    const versions = stripe.calls.map(({ headers }) => headers['stripe-version']);
    expect(new Set(versions)).toEqual(new Set(['2026-12-16.endive']));
  });

  test('what an older integration left uncaptured is no refund', async () => {
    const { id, intent, charge, refund } = stripePayment('part');
    stripe.objects.put(
      intent('succeeded', { amount_received: 6000 }),
      charge({ amount_captured: 6000, amount_refunded: 3000 }),
      refund('rest', 3000),
    );
    await reconcile(`payments/stripe/${id}`);
    expect(await find(shop, 'orders', 's-part')).toMatchObject({ amount_paid: '60.00' });
  });
});

test("reconciling an order finds its Paddle transaction's adjustments, and no others", async () => {
  const paid = paddleTransaction('1', 'completed');
  await shop.play('paddle', paddleEvent('transaction.completed', paid));
  paddle.transactions.put(paid);
  const refund = paddleAdjustment('1', 'refund', 'approved', '50');
  paddle.adjustments.put(
    ...Array.from({ length: 51 }, (_, n) => ({ ...refund, id: `adj_${n}` })),
    paddleAdjustment('2', 'refund', 'approved', '50'),
  );
  await reconcile('orders/p-1');
  expect(await find(shop, 'orders', 'p-1')).toMatchObject({ amount_refunded: '25.50' });
  expect(await find(shop, 'invoices', 'paddle', 'txn_2')).toBeUndefined();
});

describe('at Xendit', () => {
  function putRefunded(key: string) {
    const more = { invoice_id: `inv-${key}` };
    xendit.invoices.put(xenditInvoice(key, 'SETTLED'));
    xendit.refunds.put(xenditRefund(key, 'a', 9000, 'SUCCEEDED', more).data);
  }

  test.each([
    ['reconciling an order', 'a', 'orders/x-a/reconcile'],
    ['reconciling an invoice', 'b', 'invoices/xendit/inv-b/reconcile'],
    ['a backfill', 'c', 'sources/xendit/backfill'],
  ])("%s finds an invoice's refunds", async (_, key, path) => {
    putRefunded(key);
    await shop.api('POST', `/v1/${path}`);
    await becomes(shop, `orders/x-${key}`, { amount_paid: '80000.00' });
  });

  test('reconciling a payment of the older API finds its refunds', async () => {
    const payment_method = { id: 'pm-1' };
    const older = { id: 'ewc_1', payment_id: undefined, payment_method };
    const payment = xenditPayment('v2', 'SUCCEEDED', 0, older);
    await shop.play('xendit', payment);
    xendit.payments.put(payment.data);
    xendit.requests.put({ id: 'pr-v2', status: 'SUCCEEDED', payment_method });
    xendit.refunds.put(xenditRefund('v2', 'a', 9000, 'SUCCEEDED', { payment_id: 'ewc_1' }).data);
    await reconcile('payments/xendit/ewc_1');
    expect(await find(shop, 'orders', 'x-v2')).toMatchObject({ amount_paid: '80000.00' });
  });
});
