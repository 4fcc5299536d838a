// The made-up webhooks that a release is sent.
import { randomUUID } from 'node:crypto';
import { envelope } from '../../support/events.ts';
import { LIFE_CYCLES } from '../../support/providers/life-cycles.ts';
import { transaction } from '../../support/providers/midtrans.ts';
import { stripeEvent, stripePayment, thinEvent } from '../../support/providers/stripe.ts';
import type { Sender, Webhook } from '../senders.ts';

/** `demo` is the source that an embedded database comes with. `confirmed` asks Midtrans first. */
export const SOURCE_TYPES: Record<string, Sender['type']> = {
  demo: 'envelope',
  timestamped: 'timestamped',
  signed: 'signed-body',
  standard: 'standard',
  stripe: 'stripe',
  midtrans: 'midtrans',
  confirmed: 'midtrans',
  xendit: 'xendit',
  paddle: 'paddle',
  shopify: 'shopify',
  github: 'github',
};

export const ERASED_TEXT = 'Jalan Rahasia 7';

const webhook = (source: string, body: object, type?: string): Webhook => ({
  source,
  body: JSON.stringify(body),
  id: randomUUID(),
  type,
});
const demo = (...args: Parameters<typeof envelope>) => webhook('demo', envelope(...args));

function lifeCycle(source: keyof typeof LIFE_CYCLES, name: string, key: string): Webhook[] {
  const type = source === 'shopify' ? 'orders/updated' : undefined;
  return LIFE_CYCLES[source][name]!(key).events.map((event) => webhook(source, event, type));
}

const book = { amount: 89_000, currency: 'IDR' };
const oldOrder = demo('order.created', { id: 'old', ...book, note: 'outlives its body' });

/** Old enough to be pruned, but for the quarantined one, which pruning spares. */
export const OLD: Webhook[] = [
  oldOrder,
  oldOrder,
  demo('payment.succeeded', { id: 'pay-old', order_id: 'old', ...book }, 1),
  demo('order.shipped', { id: 'old' }, 2, { event_version: '2099-01-01' }),
];

const awkward = demo('order.created', {
  id: 'INV/2026/03 #1',
  ...book,
  customer_id: 'pelanggan-é',
  long_number: JSON.rawJSON('12345678901234567890.123456789010'),
  nested: { list: [1, null, 'kopi ☕'], control: 'a\u0000b', quotes: `'"\\` },
});
const payment = { id: 'pay-1', order_id: 'INV/2026/03 #1', currency: 'IDR' };
const paid = envelope('payment.succeeded', { ...payment, amount: 90_000 }, 10, {
  idempotency_key: 'pay-1-succeeded',
  delivery_attempt: 1,
});
const erasedOrder = { id: 'erased', customer_id: 'cus_erased', address: ERASED_TEXT };
const time = '2026-03-01T00:00:00.123456Z';

export const RECENT: Webhook[] = [
  awkward,
  webhook('demo', paid),
  // A duplicate, a payload_mismatch, the same operation under a new id, and a stale event.
  webhook('demo', { ...paid, delivery_attempt: 2 }),
  webhook('demo', { ...paid, resource: { ...payment, amount: 1 } }),
  webhook('demo', { ...paid, event_id: 'evt_same_operation' }),
  demo('payment.pending', { ...payment, method: 'qris' }, 5),
  // Two ignored events and a quarantined one.
  demo('parcel.weighed', { id: 1 }),
  webhook('stripe', stripeEvent('charge.succeeded', { id: 'ch_test' }, 0, { livemode: false })),
  demo('invoice.paid', { id: 'negative', amount: -1, currency: 'IDR' }),

  demo('order.created', { ...erasedOrder, ...book }),
  demo('payment.succeeded', { ...erasedOrder, id: 'pay-erased', order_id: 'erased', ...book }, 1),

  webhook('timestamped', {
    id: 'evt_1',
    type: 'subscription.active',
    created: 1_772_000_000,
    data: { id: 'sub-1', version: 3, amount: '9.990', currency: 'KWD', cancel_at_period_end: true },
  }),
  webhook('signed', {
    event: 'invoice.paid',
    resource_id: 'inv-1',
    timestamp: time,
    idempotency_key: 'inv-1-paid',
    data: { amount: 1200, currency: 'JPY', paid_at: time, subscription_id: 'sub-1' },
  }),
  webhook('standard', {
    type: 'payment.failed',
    timestamp: time,
    data: { id: 'pay-2', invoice_id: 'inv-1', amount: 0.1, currency: 'USD' },
  }),
  webhook('github', { ref: 'refs/heads/main', repository: { full_name: 'example/shop' } }, 'push'),

  ...lifeCycle('stripe', 'refunded in two parts', 'refunded').slice(3, -2),
  ...lifeCycle('stripe', 'a lost dispute', 'disputed').slice(4),
  ...lifeCycle('stripe', 'an invoice that is written off and then paid', 'in_1').slice(2).reverse(),
  ...lifeCycle('stripe', 'a subscription that recovers within a second', 'sub_1'),
  ...lifeCycle('midtrans', 'a refund of the rest', 'bank'),
  ...lifeCycle('xendit', 'an invoice that is refunded in part', 'link'),
  ...lifeCycle('xendit', 'refunds, of which one fails', 'qris').slice(0, 3),
  ...lifeCycle('paddle', 'a refund, and a chargeback that is won', 'app'),
  ...lifeCycle('paddle', 'a subscription that recovers within a millisecond', 'app').slice(3),
  ...lifeCycle('shopify', 'an order that is shipped and partly refunded', '5001').slice(2),
];

export const ABOUT_ERASED_ORDER = envelope('order.shipped', erasedOrder, 60);

/** Midtrans confirms this one at once. */
export const CONFIRMED_TRANSACTION = transaction('confirmed', 'settlement');
export const CONFIRMED = webhook('confirmed', CONFIRMED_TRANSACTION);

const unconfirmed = transaction('unconfirmed', 'settlement');
const intent = stripePayment('thin').intent('succeeded');

/** These wait for a lookup, as does a reconcile of `RECONCILED_PATH`. */
export const AWAITING_LOOKUP: Webhook[] = [
  webhook('confirmed', unconfirmed),
  webhook('stripe', thinEvent('v1.payment_intent.succeeded', intent)),
];
export const RECONCILED_PATH = '/v1/payments/stripe/pi_asked';
export const LOOKUPS = {
  midtrans: [unconfirmed],
  stripe: [intent, stripePayment('asked').intent('succeeded')],
  paymentPaths: [
    '/v1/payments/confirmed/tx-unconfirmed',
    '/v1/payments/stripe/pi_thin',
    RECONCILED_PATH,
  ],
};

export const UNPROJECTED_ID = 'inv-unprojected';
export const UNPROJECTED = demo('invoice.paid', { id: UNPROJECTED_ID, ...book, note: 'waited' });
