import { describe, expect, test } from 'vitest';
import { envelope } from '../support/events.ts';
import {
  expectInEveryOrder,
  orderMessages,
  type Webhook,
} from '../support/providers/every-order.ts';
import { shopifyOrder } from '../support/providers/shopify.ts';
import {
  invoice,
  invoicePayment,
  stripeEvent,
  stripePayment,
} from '../support/providers/stripe.ts';
import { useService } from '../support/service.ts';

// What edits, repeated payments and a shop's own record do to money that came before them.

const service = useService({
  shop: { TYPE: 'envelope' },
  gateway: { TYPE: 'envelope' },
  stripe: { TYPE: 'stripe' },
  shopify: { TYPE: 'shopify' },
});

const on = (day: string) => `2026-${day}T00:00:00Z`;
const seconds = (day: string) => Date.parse(on(day)) / 1000;

/** One webhook of the order `id`. */
type Told = (id: string) => Webhook;

const generic = (source: string, day: string, type: string, resource: object): Webhook => [
  source,
  envelope(type, { currency: 'USD', ...resource }, 0, { occurred_at: on(day) }),
];
const order =
  (day: string, fields: object, type = 'order.updated'): Told =>
  (id) =>
    generic('shop', day, type, { id, ...fields });
const bill =
  (day: string, type: string, fields: object): Told =>
  (id) =>
    generic('shop', day, type, { id: `bill-${id}`, order_id: id, ...fields });
const paid =
  (day: string, amount: number, amount_refunded = 0, name = 'first'): Told =>
  (id) =>
    generic('gateway', day, 'payment.succeeded', {
      id: `${name}-${id}`,
      order_id: id,
      amount,
      amount_refunded,
    });

const stripe =
  (day: string, type: string, object: (id: string) => object): Told =>
  (id) => ['stripe', stripeEvent(type, object(id), 0, { created: seconds(day) })];
/** A Stripe invoice that is paid with 80.00 and a coupon of 20.00. */
const withCoupon = (day: string, more: object = {}) =>
  stripe(day, 'invoice.paid', (id) =>
    invoice(`in_${day}_${id}`, 'paid', {
      metadata: { order_id: id },
      amount_due: 8000,
      amount_paid: 8000,
      total_discount_amounts: [{ amount: 2000 }],
      status_transitions: { paid_at: seconds(day) },
      ...more,
    }),
  );
const COUPON = ['2026-03-01 stripe payment 80.00', '2026-03-01 stripe credit 20.00'];
const PLACED = order('02-01', { amount: 100 });

const expectBooks = (story: Told[], order: object, movements: string[]) =>
  expectInEveryOrder(service, (id) => story.map((told) => told(id)), { order, movements });

describe('a shop that repeats its gateway adds no movement', () => {
  test('for a refund that fails', async () => {
    await expectBooks(
      [
        paid('03-01', 100, 40),
        paid('04-01', 100),
        order('03-02', { amount_paid: 60, amount_refunded: 40 }),
        order('04-02', { amount_paid: 100, amount_refunded: 0 }),
      ],
      { amount_paid: '100.00' },
      [
        '2026-03-01 gateway payment 100.00',
        '2026-03-01 gateway refund -40.00',
        '2026-04-01 gateway refund_reversal 40.00',
      ],
    );
  });

  test('for the credit in a price that it refunds', async () => {
    const refund = stripe('04-01', 'charge.refunded', (id) =>
      stripePayment(id).charge({
        invoice: `in_03-01_${id}`,
        created: seconds('03-01'),
        amount: 8000,
        amount_captured: 8000,
        amount_refunded: 8000,
      }),
    );
    await expectBooks(
      [
        withCoupon('03-01'),
        refund,
        order('04-02', { amount: 100, amount_paid: 0, amount_refunded: 100 }),
      ],
      { payment_status: 'refunded', amount_refunded: '80.00' },
      [...COUPON, '2026-04-01 stripe credit -20.00', '2026-04-01 stripe refund -80.00'],
    );
  });
});

test('an invoice that an edit opens again keeps the date of each payment', async () => {
  await expectBooks(
    [
      bill('03-01', 'invoice.paid', { amount: 100, amount_paid: 100 }),
      bill('03-15', 'invoice.open', { amount: 130, amount_paid: 100 }),
      bill('04-01', 'invoice.paid', { amount: 130, amount_paid: 130 }),
      bill('05-01', 'invoice.paid', { amount: 130, amount_paid: 135 }),
    ],
    { amount_paid: '135.00' },
    [
      '2026-03-01 shop payment 100.00',
      '2026-04-01 shop payment 30.00',
      '2026-05-01 shop payment 5.00',
    ],
  );
});

test('an invoice that is paid again does not date that by its first payment', async () => {
  const paid_at = on('03-01');
  await expectBooks(
    [
      bill('03-01', 'invoice.paid', { amount: 100, amount_paid: 100, paid_at }),
      bill('03-15', 'invoice.open', { amount: 130, amount_paid: 100, paid_at }),
      bill('04-01', 'invoice.paid', { amount: 130, amount_paid: 130, paid_at }),
    ],
    { amount_paid: '130.00' },
    ['2026-03-01 shop payment 100.00', '2026-04-01 shop payment 30.00'],
  );
});

test('an invoice that is unmarked and marked as paid again keeps the date that it states', async () => {
  const whole = { amount: 100, amount_paid: 100, amount_refunded: 0, paid_at: on('03-01') };
  await expectBooks(
    [
      bill('03-01', 'invoice.paid', whole),
      bill('04-01', 'invoice.open', { ...whole, amount_paid: 0, paid_at: null }),
      bill('04-02', 'invoice.paid', whole),
    ],
    { amount_paid: '100.00' },
    ['2026-03-01 shop payment 100.00'],
  );
});

describe('an order has been paid', () => {
  test('if it held its price before an item was added', async () => {
    await expectBooks(
      [PLACED, paid('03-01', 100), order('04-01', { amount: 130 })],
      { payment_status: 'partially_paid', paid_at: on('03-01'), fulfillable: false },
      ['2026-03-01 gateway payment 100.00'],
    );
  });

  test('not by money that had gone back before its price was lowered', async () => {
    await expectBooks(
      [PLACED, paid('03-01', 80), paid('03-02', 80, 30), order('04-01', { amount: 70 })],
      { paid_at: null, fulfillable: false },
      ['2026-03-01 gateway payment 80.00', '2026-03-02 gateway refund -30.00'],
    );
  });

  test('not because its deposit is refunded', async () => {
    await expectBooks(
      [PLACED, paid('03-01', 30, 30), order('03-02', {}, 'order.refunded')],
      { payment_status: 'refunded', paid_at: null },
      ['2026-03-01 gateway payment 30.00', '2026-03-01 gateway refund -30.00'],
    );
  });
});

describe('a coupon', () => {
  const AFTER_COUPON = order('02-01', { amount: 80 });

  test('stays a credit when the order is paid again', async () => {
    await expectBooks(
      [PLACED, withCoupon('03-01'), paid('04-01', 100)],
      { attention: ['overpaid'] },
      [...COUPON, '2026-04-01 gateway payment 100.00'],
    );
  });

  test('stays a credit when an item is removed', async () => {
    const story = [PLACED, withCoupon('03-01'), order('04-01', { amount: 50 })];
    await expectBooks(story, { amount_paid: '100.00' }, COUPON);
  });

  test('that was already off the price does not pay for an added item', async () => {
    const story = [AFTER_COUPON, withCoupon('03-01'), order('04-01', { amount: 95 })];
    await expectBooks(story, { fulfillable: false }, [COUPON[0]]);
  });

  test.each([
    [95, [COUPON[0], '2026-03-01 stripe credit 15.00']],
    [70, [COUPON[0]]],
  ])(
    'keeps the credit that a price of %i left it, when an item is added',
    async (amount, books) => {
      const story = [
        order('02-01', { amount }),
        withCoupon('03-01'),
        order('04-01', { amount: 100 }),
      ];
      await expectBooks(story, { fulfillable: false }, books);
    },
  );

  test('does not fill the gap of a refund that comes with an edit', async () => {
    const story = [
      order('02-01', { amount: 95 }),
      paid('02-02', 10),
      withCoupon('03-01'),
      paid('04-01', 10, 3),
      order('04-02', { amount: 92 }),
    ];
    await expectBooks(story, { amount_paid: '92.00' }, [
      '2026-02-02 gateway payment 10.00',
      COUPON[0],
      '2026-03-01 stripe credit 5.00',
      '2026-04-01 gateway refund -3.00',
    ]);
  });

  test('is not used up by a double payment that was refunded before an edit', async () => {
    const story = [
      order('02-01', { amount: 95 }),
      withCoupon('03-01'),
      paid('03-02', 80, 80),
      order('04-02', { amount: 110 }),
    ];
    await expectBooks(story, { amount_paid: '95.00' }, [
      COUPON[0],
      '2026-03-01 stripe credit 15.00',
      '2026-03-02 gateway payment 80.00',
      '2026-03-02 gateway refund -80.00',
    ]);
  });

  test('is not used up by a deposit that was refunded and paid again before an edit', async () => {
    const story = [
      order('02-01', { amount: 135 }),
      withCoupon('03-01'),
      paid('03-02', 40, 39),
      paid('03-03', 39, 0, 'second'),
      order('04-02', { amount: 150 }),
    ];
    await expectBooks(
      story,
      { amount_paid: '135.00' },
      expect.arrayContaining(['2026-03-01 stripe credit 15.00']),
    );
  });

  test('meets a price that was zero until it was known', async () => {
    const story = [
      order('02-01', { amount: 0 }),
      withCoupon('03-01'),
      order('03-02', { amount: 100 }),
    ];
    await expectBooks(story, { fulfillable: true }, COUPON);
  });

  test('meets a price that the shop states just after the checkout', async () => {
    const story = [
      order('02-01', { amount: 70 }),
      withCoupon('03-01'),
      order('03-01', { amount: 100 }),
    ];
    await expectBooks(story, { fulfillable: true }, COUPON);
  });

  test('that the price did not need stays unused beside one that it did', async () => {
    const story = [
      order('02-01', { amount: 180 }),
      withCoupon('03-01'),
      withCoupon('03-02'),
      order('04-01', { amount: 195 }),
    ];
    await expectBooks(story, { fulfillable: false }, [
      ...COUPON,
      '2026-03-02 stripe payment 80.00',
    ]);
  });

  test('is no credit if the shop then takes it off its price', async () => {
    const story = [PLACED, withCoupon('03-01'), order('03-02', { amount: 80 })];
    await expectBooks(story, { attention: [], fulfillable: true }, [COUPON[0]]);
  });

  test('of a renewal does not pay what the first period lacks', async () => {
    const renewal = withCoupon('04-01', { billing_reason: 'subscription_cycle' });
    await expectBooks([PLACED, paid('03-01', 100, 100), renewal], { amount_paid: '80.00' }, [
      '2026-03-01 gateway payment 100.00',
      '2026-03-01 gateway refund -100.00',
      '2026-04-01 stripe payment 80.00',
    ]);
  });
});

test('a Shopify deposit that is partly refunded is not the whole price', async () => {
  const transactions = [{ id: 2, kind: 'refund', status: 'success', amount: '10.00' }];
  const prices = {
    total_price: '100.00',
    current_total_price: '90.00',
    total_outstanding: '40.00',
  };
  const refunded: Told = (id) => [
    'shopify',
    shopifyOrder(id, 'partially_refunded', 0, {
      ...prices,
      updated_at: on('03-01'),
      refunds: [{ id: 1, transactions }],
    }),
  ];
  await expectBooks([refunded], { amount_paid: '50.00', fulfillable: false }, [
    '2026-03-01 shopify payment 60.00',
    '2026-03-01 shopify refund -10.00',
  ]);
});

test('an order that holds more than its lowered price is paid, though a part was refunded', async () => {
  const refunded = { amount_paid: 75, amount_refunded: 25, payment_status: 'partially_refunded' };
  await expectBooks(
    [
      order('03-01', { amount: 100, amount_paid: 100 }),
      order('04-01', refunded),
      order('04-02', { amount: 65 }),
    ],
    { payment_status: 'paid', attention: ['overpaid'] },
    ['2026-03-01 shop payment 100.00', '2026-04-01 shop refund -25.00'],
  );
});

test('a gift card that is refunded in full no longer covers its part of the price', async () => {
  await expectBooks(
    [
      order('02-01', { amount: 100, amount_paid: 30 }),
      paid('03-01', 70),
      order('03-01', { amount_paid: 100 }),
      order('04-01', { amount_paid: 70, amount_refunded: 30 }),
    ],
    { fulfillable: false },
    [
      '2026-02-01 shop payment 30.00',
      '2026-03-01 gateway payment 70.00',
      '2026-04-01 shop refund -30.00',
    ],
  );
});

test('an instalment ships nothing while it adds up with its own invoice', async () => {
  const partlyPaid = stripe('03-01', 'invoice.updated', (id) =>
    invoice(`in_${id}`, 'open', {
      metadata: { order_id: id },
      amount_paid: 6000,
      status_transitions: { finalized_at: seconds('02-01') },
    }),
  );
  const charge = stripe('03-01', 'charge.succeeded', (id) =>
    stripePayment(id).charge({ created: seconds('03-01'), amount: 6000, amount_captured: 6000 }),
  );
  const link = stripe('03-01', 'invoice_payment.paid', (id) =>
    invoicePayment(id, 'paid', {
      amount_paid: 6000,
      status_transitions: { paid_at: seconds('03-01') },
    }),
  );
  const nextLink = stripe('03-02', 'invoice_payment.paid', (id) =>
    invoicePayment(`2_${id}`, 'paid', {
      invoice: `in_${id}`,
      amount_paid: 1000,
      status_transitions: { paid_at: seconds('03-02') },
    }),
  );
  const PAYMENT = '2026-03-01 stripe payment 60.00';
  const orders = await expectBooks([PLACED, partlyPaid, charge, link], { amount_paid: '60.00' }, [
    PAYMENT,
  ]);
  // Here the link of the next instalment has overtaken the first.
  orders.push(
    ...(await expectBooks(
      [PLACED, partlyPaid, charge, nextLink],
      { fulfillable: false },
      expect.any(Array),
    )),
  );
  for (const id of orders)
    expect(await orderMessages(service, id)).not.toContain('order.fulfillable');
});

describe('a payment that succeeded and is then canceled', () => {
  const canceled =
    (day: string): Told =>
    (id) =>
      generic('gateway', day, 'payment.canceled', { id: `first-${id}` });

  test('the next day was voided', async () => {
    await expectBooks([PLACED, paid('03-01', 100), canceled('03-02')], { attention: [] }, []);
  });

  test('in the next month leaves the first month as it was', async () => {
    await expectBooks(
      [paid('03-01', 100, 10), canceled('04-01'), canceled('05-01')],
      { amount_paid: '0.00', attention: ['reversed'], paid_at: on('03-01') },
      [
        '2026-03-01 gateway payment 100.00',
        '2026-03-01 gateway refund -10.00',
        '2026-04-01 gateway chargeback -90.00',
      ],
    );
  });
});

test("a payment that names no currency has its invoice's", async () => {
  const payment: Told = (id) =>
    generic('shop', '03-01', 'payment.succeeded', {
      id: `pay-${id}`,
      invoice_id: `bill-${id}`,
      amount: 100,
      currency: undefined,
    });
  await expectBooks(
    [bill('03-01', 'invoice.paid', { amount: 100 }), payment],
    { amount_paid: '100.00' },
    ['2026-03-01 shop payment 100.00'],
  );
});

describe('a payment that two invoices name counts once', () => {
  const billOf =
    (name: string, amount: number, orderOf: (id: string) => string): Told =>
    (id) =>
      generic('shop', '03-01', 'invoice.paid', {
        id: `${name}-${id}`,
        order_id: orderOf(id),
        payment_id: `pay-${id}`,
        amount,
      });
  const payment =
    (day: string, amount_refunded = 0): Told =>
    (id) =>
      generic('shop', day, 'payment.succeeded', { id: `pay-${id}`, amount: 100, amount_refunded });
  const [own, other] = [(id: string) => id, (id: string) => `other-${id}`];

  test('in one order', async () => {
    await expectBooks(
      [billOf('a', 60, own), billOf('b', 40, own), payment('03-01')],
      { amount_paid: '100.00' },
      ['2026-03-01 shop payment 100.00'],
    );
  });

  const TWO_ORDERS = [billOf('a', 60, other), billOf('b', 40, own), payment('03-01')];
  const PORTION = '2026-03-01 shop payment 40.00';

  test('and each order gets its portion', async () => {
    await expectBooks(TWO_ORDERS, { amount_paid: '40.00' }, [PORTION]);
    const story = [billOf('a', 60, own), billOf('b', 40, other), payment('03-01')];
    await expectBooks(story, { amount_paid: '60.00' }, ['2026-03-01 shop payment 60.00']);
  });

  test('after a deposit', async () => {
    const deposit: Told = (id) =>
      generic('shop', '02-01', 'payment.succeeded', {
        id: `deposit-${id}`,
        invoice_id: `a-${id}`,
        amount: 50,
      });
    await expectBooks(
      [deposit, billOf('a', 110, own), billOf('b', 40, other), payment('03-01')],
      { amount_paid: '110.00' },
      ['2026-02-01 shop payment 50.00', '2026-03-01 shop payment 60.00'],
    );
  });

  test('and its refund reaches the second order last', async () => {
    await expectBooks([...TWO_ORDERS, payment('04-01', 70)], { amount_paid: '30.00' }, [
      PORTION,
      '2026-04-01 shop refund -10.00',
    ]);
  });

  test('unless that invoice says the refund is its own', async () => {
    const refunded: Told = (id) =>
      generic('shop', '04-01', 'invoice.updated', { id: `b-${id}`, amount_refunded: 40 });
    await expectBooks(
      [...TWO_ORDERS, payment('04-01', 40), refunded],
      { payment_status: 'refunded' },
      [PORTION, '2026-04-01 shop refund -40.00'],
    );
  });

  test('also if that invoice is voided with its refund', async () => {
    const voided: Told = (id) =>
      generic('shop', '04-01', 'invoice.updated', {
        id: `b-${id}`,
        status: 'void',
        amount_refunded: 40,
      });
    await expectBooks(
      [...TWO_ORDERS, payment('04-01', 40), voided],
      { payment_status: 'refunded' },
      [PORTION, '2026-04-01 shop refund -40.00'],
    );
  });

  test('and its dispute reaches the second order', async () => {
    const disputed: Told = (id) =>
      generic('shop', '04-01', 'payment.disputed', { id: `pay-${id}` });
    await expectBooks([...TWO_ORDERS, disputed], { attention: ['disputed'] }, [PORTION]);
  });
});

describe('a payment that a bank takes back weeks later', () => {
  const told =
    (day: string, word: string, fields: object = {}): Told =>
    (id) =>
      generic('gateway', day, `payment.${word}`, { id: `first-${id}`, order_id: id, ...fields });

  test('loses what a refund had left', async () => {
    await expectBooks(
      [PLACED, paid('03-02', 100), paid('03-05', 100, 30), told('04-02', 'failed')],
      { amount_paid: '0.00', fulfillable: false },
      [
        '2026-03-02 gateway payment 100.00',
        '2026-03-05 gateway refund -30.00',
        '2026-04-02 gateway chargeback -70.00',
      ],
    );
  });

  test('is a chargeback that is undone if it then succeeds again', async () => {
    const again = told('05-02', 'succeeded', { paid_at: on('05-02') });
    await expectBooks(
      [PLACED, paid('03-02', 100), told('04-02', 'failed'), again],
      { amount_paid: '100.00', fulfillable: true, attention: [] },
      [
        '2026-03-02 gateway payment 100.00',
        '2026-04-02 gateway chargeback -100.00',
        '2026-05-02 gateway chargeback_reversal 100.00',
      ],
    );
  });

  test('is a chargeback also if it was pending in between', async () => {
    const pending = told('04-01', 'pending', { amount_refunded: 0 });
    await expectBooks(
      [paid('03-02', 100), pending, told('04-02', 'failed')],
      { amount_paid: '0.00' },
      ['2026-03-02 gateway payment 100.00', '2026-04-02 gateway chargeback -100.00'],
    );
  });

  test('loses nothing if it had been refunded', async () => {
    await expectBooks(
      [
        told('03-02', 'succeeded', { amount: 100 }),
        told('03-05', 'refunded'),
        told('04-02', 'canceled'),
      ],
      { amount_paid: '0.00', amount_refunded: '100.00' },
      ['2026-03-02 gateway payment 100.00', '2026-03-05 gateway refund -100.00'],
    );
  });

  test('keeps the amount and the time that its capture stated', async () => {
    await expectBooks(
      [
        told('04-01', 'succeeded', { amount: 100, paid_at: on('03-02') }),
        told('04-02', 'canceled', { amount: 0, paid_at: null }),
      ],
      { amount_paid: '0.00' },
      ['2026-03-02 gateway payment 100.00', '2026-04-02 gateway chargeback -100.00'],
    );
  });
});

test.each([
  [
    { amount_paid: 100, paid_at: on('03-02') },
    { amount_paid: 150, paid_at: on('04-02') },
  ],
  [{ amount: 100 }, { amount: 150 }],
])(
  'an invoice that stays paid as its sum rises keeps its first month: %j',
  async (march, april) => {
    await expectBooks(
      [bill('03-02', 'invoice.paid', march), bill('04-02', 'invoice.paid', april)],
      { amount_paid: '150.00' },
      ['2026-03-02 shop payment 100.00', '2026-04-02 shop payment 50.00'],
    );
  },
);

test('a refund that fails in the instant that it is made covers no order', async () => {
  const refund = (status: string): Told =>
    stripe('03-05', status === 'failed' ? 'refund.failed' : 'refund.created', (id) => ({
      id: `re_${id}`,
      object: 'refund',
      payment_intent: `pi_${id}`,
      amount: 5000,
      currency: 'usd',
      created: seconds('03-05'),
      status,
    }));
  const half = stripe('03-02', 'payment_intent.succeeded', (id) => ({
    id: `pi_${id}`,
    object: 'payment_intent',
    status: 'succeeded',
    amount: 5000,
    currency: 'usd',
    metadata: { order_id: id },
  }));
  await expectBooks(
    [PLACED, half, refund('succeeded'), refund('failed')],
    { amount_paid: '50.00', paid_at: null },
    [
      '2026-03-02 stripe payment 50.00',
      '2026-03-05 stripe refund -50.00',
      '2026-03-05 stripe refund_reversal 50.00',
    ],
  );
});

test.each<[string, [day: string, fields: object][], string[]]>([
  [
    'leaves out what was paid',
    [
      ['03-02', { amount: 100, amount_paid: 120 }],
      ['04-02', { amount: 100 }],
    ],
    ['2026-03-02 shop payment 120.00'],
  ],
  [
    'dates the first payment before the second comes',
    [
      ['04-01', { amount_paid: 100 }],
      ['04-02', { amount_paid: 100, paid_at: on('03-31') }],
      ['05-02', { amount_paid: 150 }],
    ],
    ['2026-03-31 shop payment 100.00', '2026-05-02 shop payment 50.00'],
  ],
  [
    "repeats the first payment's time",
    [
      ['03-02', { amount_paid: 100, paid_at: on('03-02') }],
      ['03-10', { amount_paid: 100 }],
      ['04-02', { amount_paid: 150, paid_at: on('03-02') }],
    ],
    ['2026-03-02 shop payment 100.00', '2026-04-02 shop payment 50.00'],
  ],
])('a paid invoice whose later event %s', async (_, events, movements) => {
  await expectBooks(
    events.map(([day, fields]) => bill(day, 'invoice.paid', fields)),
    {},
    movements,
  );
});
