import { randomUUID } from 'node:crypto';

export const T0 = 1_772_000_000;
export const BASIL = '2025-03-31.basil';
export const ACACIA = '2025-02-24.acacia';

/** A snapshot event, `after` seconds after T0. */
export const stripeEvent = (type: string, object: object, after = 0, more: object = {}) => ({
  id: `evt_${randomUUID()}`,
  object: 'event',
  api_version: BASIL,
  created: T0 + after,
  livemode: true,
  type,
  data: { object },
  ...more,
});

export const thinEvent = (type: string, related?: { id: string; object: string }) => ({
  id: `evt_${randomUUID()}`,
  object: 'v2.core.event',
  created: '2026-02-25T06:13:20.250Z',
  livemode: true,
  type,
  related_object: related && { id: related.id, type: related.object, url: '/v1/unused' },
});

const common = { currency: 'usd', created: T0, customer: 'cus_1', livemode: true, metadata: {} };

export const invoice = (id: string, status: string, more: object = {}) => ({
  id,
  object: 'invoice',
  status,
  amount_due: 9000,
  amount_paid: status === 'paid' ? 9000 : 0,
  attempt_count: 0,
  status_transitions: { paid_at: status === 'paid' ? T0 : null },
  ...common,
  ...more,
});

export const subscription = (id: string, status: string, more: object = {}) => ({
  id,
  object: 'subscription',
  status,
  cancel_at_period_end: false,
  items: { data: [{ quantity: 2, price: { unit_amount: 1500 }, current_period_end: T0 + 86_400 }] },
  ...common,
  ...more,
});

/** A list of items, each a price's name with its quantity. A metered one has none. */
export const itemList = (...items: [string, number?][]) => ({
  data: items.map(([name, quantity]) => ({
    quantity,
    price: { id: `price_${name}`, product: `prod_${name}`, lookup_key: name, unit_amount: 1500 },
    current_period_start: T0,
    current_period_end: T0 + 86_400,
  })),
});

/** The checkout that started the subscription `key`. */
export const subscriptionCheckout = (key: string, metadata: object, more: object = {}) =>
  stripeEvent(
    'checkout.session.completed',
    stripePayment(key).session({
      mode: 'subscription',
      payment_intent: null,
      invoice: `in_${key}`,
      subscription: key,
      metadata,
      ...more,
    }),
  );

/** An update that says which status it replaced. */
export const subscriptionChange = (id: string, from: string, to: string, after = 5) =>
  stripeEvent('customer.subscription.updated', {}, after, {
    data: { object: subscription(id, to), previous_attributes: { status: from } },
  });

/** The objects of one payment of 90.00 USD for the order `key`. */
export function stripePayment(key: string) {
  const id = `pi_${key}`;
  const ofOrder = { ...common, amount: 9000, metadata: { order_id: key } };
  const part = { payment_intent: id, charge: `ch_${key}`, currency: 'usd', created: T0 };
  return {
    id,
    intent: (status: string, more: object = {}) => ({
      id,
      object: 'payment_intent',
      status,
      amount_received: status === 'succeeded' ? 9000 : 0,
      ...ofOrder,
      ...more,
    }),
    charge: (more: object = {}) => ({
      id: `ch_${key}`,
      object: 'charge',
      payment_intent: id,
      status: 'succeeded',
      captured: true,
      amount_captured: 9000,
      amount_refunded: 0,
      payment_method_details: { type: 'card' },
      ...ofOrder,
      ...more,
    }),
    refund: (name: string, amount: number, status = 'succeeded') => ({
      id: `re_${key}_${name}`,
      object: 'refund',
      amount,
      status,
      ...part,
    }),
    dispute: (status: string) => ({
      id: `dp_${key}`,
      object: 'dispute',
      amount: 9000,
      status,
      ...part,
    }),
    session: (more: object = {}) => ({
      id: `cs_${key}`,
      object: 'checkout.session',
      payment_intent: id,
      status: 'complete',
      payment_status: 'paid',
      amount_total: 9000,
      client_reference_id: key,
      ...common,
      ...more,
    }),
  };
}

export const UNCAPTURED = { captured: false, amount_captured: 0 };

/** What links the payment of the order `key` to its invoice from basil on. */
export const invoicePayment = (key: string, status = 'paid', more: object = {}) => ({
  id: `inpay_${key}`,
  object: 'invoice_payment',
  invoice: `in_${key}`,
  payment: { type: 'payment_intent', payment_intent: `pi_${key}` },
  status,
  amount_paid: status === 'paid' ? 9000 : null,
  currency: 'usd',
  created: T0,
  livemode: true,
  status_transitions: { paid_at: status === 'paid' ? T0 : null },
  ...more,
});
