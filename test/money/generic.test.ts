import { describe, expect, test } from 'vitest';
import { subscribe } from '../delivery/receiver.ts';
import { importEvents } from '../support/commands.ts';
import { envelope } from '../support/events.ts';
import { expectSameFromNothing } from '../support/from-nothing.ts';
import {
  expectInEveryOrder,
  orderMessages,
  type Webhook,
} from '../support/providers/every-order.ts';
import { find } from '../support/providers/shortcuts.ts';
import { useService } from '../support/service.ts';

const shop = useService({
  shop: { TYPE: 'envelope' },
  stamped: { TYPE: 'timestamped' },
  signed: { TYPE: 'signed-body' },
  standard: { TYPE: 'standard' },
});

const on = (day: string) => `2026-${day}T00:00:00Z`;

/** One event in each format, by the name of its source. */
const FORMATS = {
  shop: (type, data, time) => envelope(type, data, 0, { occurred_at: time }),
  stamped: (type, data, created) => ({ id: `${type}-${data.id}`, type, created, data }),
  signed: (event, { id, ...data }, timestamp) => ({
    event,
    resource_id: id,
    timestamp,
    data,
    idempotency_key: `${event}-${id}`,
  }),
  standard: (type, data, timestamp) => ({ type, timestamp, data }),
};

const event = (day: string, type: string, data: object, source = 'shop'): Webhook => [
  source,
  FORMATS[source](type, { currency: 'USD', ...data }, on(day)),
];
const placed = (id: string, source = 'shop') =>
  event('02-01', 'order.created', { id, amount: 100 }, source);
const payment = (id: string, more: object = {}) => ({ id: `pay-${id}`, order_id: id, ...more });
const invoice = (id: string, more: object = {}) => ({ id: `inv-${id}`, order_id: id, ...more });
const PAID = { payment_status: 'paid', amount_paid: '100.00', attention: [], fulfillable: true };

async function paidInMarch(collection: string) {
  const range = `paid_after=${on('03-01')}&paid_before=${on('04-01')}&limit=200`;
  return (await shop.get(`/v1/${collection}?${range}`)).data.map(({ id }) => id);
}

describe.each(Object.keys(FORMATS))('from the %s source', (source) => {
  const books = {
    order: { ...PAID, paid_at: on('03-01') },
    movements: [`2026-03-01 ${source} payment 100.00`],
  };

  test('an order that only says it is paid has received its amount', async () => {
    const ids = await expectInEveryOrder(
      shop,
      (id) => [placed(id, source), event('03-01', 'order.paid', { id }, source)],
      books,
    );
    expect(await paidInMarch('orders')).toEqual(expect.arrayContaining(ids));
  });

  test('a payment with no paid_at is dated by its event', async () => {
    const [id] = await expectInEveryOrder(
      shop,
      (key) => [
        placed(key, source),
        event('03-01', 'payment.succeeded', payment(key, { amount: 100 }), source),
      ],
      books,
    );
    expect(await paidInMarch('payments')).toContain(`pay-${id}`);
  });
});

describe("an order's own refunds", () => {
  const paid = (id) => event('03-01', 'order.paid', { id, amount: 100 });
  const PAYMENT = '2026-03-01 shop payment 100.00';

  test.each([{}, { amount_paid: 70 }])('are its amount_refunded, with %j', async (more) => {
    await expectInEveryOrder(
      shop,
      (id) => [
        paid(id),
        event('04-01', 'order.partially_refunded', { id, amount_refunded: 30, ...more }),
        event('05-01', 'order.refunded', { id }),
      ],
      {
        order: { payment_status: 'refunded', amount_paid: '0.00', amount_refunded: '100.00' },
        movements: [PAYMENT, '2026-04-01 shop refund -30.00', '2026-05-01 shop refund -70.00'],
      },
    );
  });

  test('count only beyond those of its payments', async () => {
    const refunded = (id) => payment(id, { amount: 100, amount_refunded: 10 });
    await expectInEveryOrder(
      shop,
      (id) => [
        event('03-01', 'payment.succeeded', payment(id, { amount: 100 }), 'standard'),
        event('04-01', 'payment.partially_refunded', refunded(id), 'standard'),
        event('04-02', 'order.updated', { id, amount: 100, amount_paid: 70, amount_refunded: 30 }),
      ],
      {
        order: { amount_paid: '70.00', amount_refunded: '30.00' },
        movements: [
          '2026-03-01 standard payment 100.00',
          '2026-04-01 standard refund -10.00',
          '2026-04-02 shop refund -20.00',
        ],
      },
    );
  });
});

test("an invoice's amount_refunded makes a refund of each rise, and a reversal of a fall", async () => {
  await expectInEveryOrder(
    shop,
    (id) => [
      event('03-01', 'invoice.paid', invoice(id, { amount: 100 })),
      event('04-01', 'invoice.updated', invoice(id, { amount_refunded: 30 })),
      event('05-01', 'invoice.updated', invoice(id, { amount_refunded: 10 })),
    ],
    {
      order: { payment_status: 'partially_refunded', amount_paid: '90.00' },
      movements: [
        '2026-03-01 shop payment 100.00',
        '2026-04-01 shop refund -30.00',
        '2026-05-01 shop refund_reversal 20.00',
      ],
    },
  );
});

test.each([
  ['invoice_id', (id) => [{ invoice_id: `inv-${id}` }, {}]],
  ['payment_id', (id) => [{}, { payment_id: `pay-${id}` }]],
])('%s links a payment to its invoice and that order', async (_name, links) => {
  const [id] = await expectInEveryOrder(
    shop,
    (key) => [
      event('03-01', 'payment.succeeded', { id: `pay-${key}`, amount: 100, ...links(key)[0] }),
      event('03-05', 'invoice.paid', invoice(key, { amount: 100, ...links(key)[1] })),
      event('04-01', 'payment.refunded', { id: `pay-${key}` }),
    ],
    {
      order: { payment_status: 'refunded', amount_paid: '0.00' },
      movements: ['2026-03-01 shop payment 100.00', '2026-04-01 shop refund -100.00'],
    },
  );
  const { amount_refunded, metadata } = await find(shop, 'invoices', 'shop', `inv-${id}`);
  expect([amount_refunded, metadata]).toEqual(['100.00', links(id)[1]]);
});

test('a reversed payment is a chargeback of what remains, until it succeeds again', async () => {
  const reversed = (id) => [
    event('03-01', 'payment.succeeded', payment(id, { amount: 100 })),
    event('04-01', 'payment.partially_refunded', payment(id, { amount_refunded: 10 })),
    event('05-01', 'payment.reversed', payment(id)),
  ];
  const movements = [
    '2026-03-01 shop payment 100.00',
    '2026-04-01 shop refund -10.00',
    '2026-05-01 shop chargeback -90.00',
  ];
  await expectInEveryOrder(shop, reversed, {
    order: { amount_paid: '0.00', attention: ['reversed'] },
    movements,
  });
  await expectInEveryOrder(
    shop,
    (id) => [...reversed(id), event('06-01', 'payment.succeeded', payment(id))],
    {
      order: { amount_paid: '90.00', attention: [] },
      movements: [...movements, '2026-06-01 shop chargeback_reversal 90.00'],
    },
  );
});

describe('members that are no field of the kind', () => {
  const MEMBERS = {
    credit: 5,
    discount: 'SALE',
    fee: 3,
    renewal: 'yearly',
    chargeback: 'no',
    captured_at: 'noon',
    opened_at: 'noon',
    session_order_id: 'other',
    mode: 'delivery',
    fulfillable: 'maybe',
    share: 1,
    summary: 'Two books',
  };

  test.each(['order', 'invoice', 'payment'])('stay in the metadata of the %s', async (kind) => {
    const id = `members-${kind}`;
    await shop.play('shop', envelope(`${kind}.paid`, { id, amount: 100, ...MEMBERS }));
    const found = await find(shop, `${kind}s`, ...(kind === 'order' ? [id] : ['shop', id]));
    expect([found.amount, found.metadata]).toEqual(['100', MEMBERS]);
  });

  test.each([[['a', 'b']], ['x'.repeat(300)]])(
    "include an invoice's payment_id that is no id: case %#",
    async (payment_id) => {
      const id = `odd-${payment_id.length}`;
      await shop.play('shop', envelope('invoice.paid', { id, payment_id }));
      expect((await find(shop, 'invoices', 'shop', id)).metadata).toEqual({ payment_id });
    },
  );
});

test.each([
  ['EnvelopeEvent', 'resource'],
  ['TimestampedEvent', 'data'],
  ['SignedBodyEvent', 'data'],
])('the schema of %s lists the members that are read, and no others', async (name, member) => {
  const { schemas } = (await shop.get('/openapi.json')).components;
  expect(Object.keys(schemas[name].properties[member].properties).sort().join(' ')).toBe(
    'amount amount_paid amount_refunded cancel_at cancel_at_period_end collection_paused currency ' +
      'current_period_end current_period_start customer_id ended_at ' +
      'id invoice_id items method order_id paid_at payment_id payment_status status subscription_id trial_end ' +
      'updated_at version',
  );
});

test.each([
  ['order.paid', { status: 'processing' }, 1],
  ['order.created', { payment_status: 'paid' }, 1],
  ['order.processing', { payment_status: 'paid' }, 0],
  ['order.updated', { payment_status: 'paid' }, 0],
  ['payment.succeeded', {}, 1],
  ['payment.updated', { status: 'succeeded' }, 0],
  ['invoice.paid', {}, 1],
])(
  'after an import of the same, %s with %j writes order.paid %i times',
  async (type, more, times) => {
    await subscribe(shop);
    const data = { id: type, order_id: type, amount: 100, ...more };
    await importEvents(shop, 'shop', [envelope(type, data)]);
    expect(await find(shop, 'orders', type)).toMatchObject({ payment_status: 'paid' });
    await shop.play('shop', envelope(type, data));
    const types = await orderMessages(shop, type);
    expect(types.filter((one) => one === 'order.paid')).toHaveLength(times);
  },
);

test('all that is stored follows from the events at once', () => expectSameFromNothing(shop));
