import { describe, expect, test } from 'vitest';
import { subscribe } from '../delivery/receiver.ts';
import { importEvents } from '../support/commands.ts';
import { expectSameFromNothing } from '../support/from-nothing.ts';
import {
  expectInEveryOrder,
  orderMessages,
  type Webhook,
} from '../support/providers/every-order.ts';
import { shopifyOrder } from '../support/providers/shopify.ts';
import { find, outcomeOf } from '../support/providers/shortcuts.ts';
import { stripeEvent, stripePayment } from '../support/providers/stripe.ts';
import { useService } from '../support/service.ts';

const shop = useService({
  shopify: { TYPE: 'shopify' },
  sandbox: { TYPE: 'shopify', MODE: 'test', ORDER_PREFIX: 'test-' },
  stripe: { TYPE: 'stripe' },
});

const on = (day: string) => `2026-${day}T00:00:00Z`;

/** An order as it was on one day. Its prices are the total, the current total and what is outstanding. */
type Snapshot = [day: string, status: string, prices: number[], more?: object];
const story =
  (...snapshots: Snapshot[]) =>
  (id: string): Webhook[] =>
    snapshots.map(([day, status, prices, more]) => {
      const [total_price, current_total_price, total_outstanding] = prices.map((n) => n.toFixed(2));
      const amounts = { total_price, current_total_price, total_outstanding, currency: 'USD' };
      const body = shopifyOrder(id, status, 0, { updated_at: on(day), ...amounts, ...more });
      return ['shopify', body];
    });

const refund = (id: number, amount: number, day: string, more: object = {}) => ({
  id,
  created_at: on(day),
  transactions: [{ id: 100 + id, kind: 'refund', status: 'success', amount, ...more }],
});
const PAID: Snapshot = ['03-01', 'paid', [100, 100, 0]];
const PAYMENT = '2026-03-01 shopify payment 100.00';

describe('an edited order', () => {
  test('costs the same after a swap', async () => {
    const removal = { refunds: [{ id: 1, transactions: [] }] };
    await expectInEveryOrder(
      shop,
      story(['03-01', 'paid', [40, 40, 0]], ['04-01', 'paid', [80, 40, 0], removal]),
      {
        order: { amount: '40.00', amount_paid: '40.00', attention: [], fulfillable: true },
        movements: ['2026-03-01 shopify payment 40.00'],
      },
    );
  });

  test('lacks the price of an added item until that is paid', async () => {
    const added: Snapshot = ['04-01', 'partially_paid', [130, 130, 30]];
    await expectInEveryOrder(shop, story(PAID, added), {
      order: { amount: '130.00', payment_status: 'partially_paid', fulfillable: false },
      movements: [PAYMENT],
    });
    await expectInEveryOrder(shop, story(PAID, added, ['04-02', 'paid', [130, 130, 0]]), {
      order: { payment_status: 'paid', paid_at: on('04-02'), fulfillable: true },
      movements: [PAYMENT, '2026-04-02 shopify payment 30.00'],
    });
  });

  test('is overpaid by a removed item until that is refunded', async () => {
    const removed: Snapshot = ['04-01', 'paid', [100, 60, -40]];
    await expectInEveryOrder(shop, story(PAID, removed), {
      order: { amount: '60.00', amount_paid: '100.00', attention: ['overpaid'] },
      movements: [PAYMENT],
    });
    const refunds = [refund(1, 40, '04-02')];
    await expectInEveryOrder(
      shop,
      story(PAID, removed, ['04-02', 'partially_refunded', [100, 60, 0], { refunds }]),
      {
        order: { amount_paid: '60.00', attention: [], fulfillable: true },
        movements: [PAYMENT, '2026-04-02 shopify refund -40.00'],
      },
    );
  });
});

describe("beside a gateway, only Shopify's excess is a movement", () => {
  const charged = (id: string, more: object = {}, seconds = 0): Webhook => {
    const charge = stripePayment(id).charge({ amount: 7000, amount_captured: 7000, ...more });
    const type = seconds ? 'charge.refunded' : 'charge.succeeded';
    const body = { ...charge, currency: 'usd', metadata: { order_id: id } };
    const created = Date.parse(on('03-02')) / 1000;
    return ['stripe', stripeEvent(type, { ...body, created }, 0, { created: created + seconds })];
  };
  const MOVEMENTS = ['2026-02-01 shopify payment 30.00', '2026-03-02 stripe payment 70.00'];

  test.each(['partially_paid', 'pending'])('a gift card, told while %s', async (status) => {
    await expectInEveryOrder(
      shop,
      (id) => [
        ...story(['02-01', status, [100, 100, 70]], ['03-02', 'paid', [100, 100, 0]])(id),
        charged(id),
      ],
      {
        order: { payment_status: 'paid', amount_paid: '100.00', attention: [], fulfillable: true },
        movements: MOVEMENTS,
      },
    );
  });

  test('and a refund that both tell of counts once', async () => {
    const refunds = [refund(1, 20, '03-03')];
    await expectInEveryOrder(
      shop,
      (id) => [
        ...story(
          ['02-01', 'partially_paid', [100, 100, 70]],
          ['03-03', 'partially_refunded', [100, 80, 0], { refunds }],
        )(id),
        charged(id),
        charged(id, { amount_refunded: 2000 }, 86_400),
      ],
      {
        order: { amount_paid: '80.00', amount_refunded: '20.00' },
        movements: [...MOVEMENTS, '2026-03-03 stripe refund -20.00'],
      },
    );
  });
});

test.each(['pending', 'authorized', 'partially_paid'])(
  'an order that is %s is not paid because nothing is outstanding',
  async (status) => {
    await expectInEveryOrder(shop, story(['03-01', status, [100, 100, 0]]), {
      order: { amount_paid: '0.00', fulfillable: false },
      movements: [],
    });
  },
);

describe('refunds', () => {
  const refunds = [refund(1, 20, '03-30'), refund(2, 5, '04-02')];
  const later: Snapshot = ['05-01', 'partially_refunded', [100, 80, 0], { refunds }];
  const REFUNDS = ['2026-03-30 shopify refund -20.00', '2026-04-02 shopify refund -5.00'];
  const order = { amount: '100.00', amount_paid: '75.00', amount_refunded: '25.00' };

  test('have their own dates, whenever the order tells of them', async () => {
    await expectInEveryOrder(shop, story(PAID, later), { order, movements: [PAYMENT, ...REFUNDS] });
  });

  test('never come before their payment', async () => {
    await expectInEveryOrder(shop, story(later), {
      order: { ...order, fulfillable: true },
      movements: ['2026-03-30 shopify payment 100.00', ...REFUNDS],
    });
  });

  test('count from when they succeed until they fail', async () => {
    const being = (status: string) => ({ refunds: [refund(1, 20, '04-01', { status })] });
    const pending: Snapshot = ['04-01', 'paid', [100, 80, 0], being('pending')];
    await expectInEveryOrder(shop, story(PAID, pending), {
      order: { amount_paid: '100.00', attention: [] },
      movements: [PAYMENT],
    });
    await expectInEveryOrder(
      shop,
      story(
        PAID,
        ['04-01', 'partially_refunded', [100, 80, 0], being('success')],
        ['05-01', 'paid', [100, 80, -20], being('failure')],
      ),
      {
        order: { amount_paid: '100.00', amount_refunded: '0.00' },
        movements: [
          PAYMENT,
          '2026-04-01 shopify refund -20.00',
          '2026-05-01 shopify refund_reversal 20.00',
        ],
      },
    );
  });

  test.each([
    ['an item', 66.66, 60, '-33.34'],
    ['a goodwill sum', 100, 90, '-33.33'],
  ])("of %s in the buyer's currency are converted", async (_name, current, euros, amount) => {
    const foreign = {
      total_price_set: { presentment_money: { amount: '90.00' } },
      current_total_price_set: { presentment_money: { amount: euros } },
      refunds: [refund(1, 30, '04-01', { currency: 'EUR' })],
    };
    await expectInEveryOrder(
      shop,
      story(PAID, ['04-01', 'partially_refunded', [100, current, 0], foreign]),
      { order: { amount: '100.00' }, movements: [PAYMENT, `2026-04-01 shopify refund ${amount}`] },
    );
  });
});

describe('a canceled order keeps its price', () => {
  const canceled = { cancelled_at: on('04-01') };
  const order = { status: 'canceled', amount: '100.00', fulfillable: false };

  test.each([0, -100])('and its money, with %i outstanding', async (outstanding) => {
    const snapshot: Snapshot = ['04-01', 'paid', [100, 0, outstanding], canceled];
    const held = { ...order, amount_paid: '100.00', attention: ['paid_but_canceled'] };
    await expectInEveryOrder(shop, story(PAID, snapshot), { order: held, movements: [PAYMENT] });
    await expectInEveryOrder(shop, story(snapshot), {
      order: held,
      movements: ['2026-04-01 shopify payment 100.00'],
    });
  });

  test.each([[[refund(1, 100, '04-01')]], [[]]])('when refunded: case %#', async (refunds) => {
    await expectInEveryOrder(
      shop,
      story(PAID, ['04-01', 'refunded', [100, 0, 0], { ...canceled, refunds }]),
      {
        order: { ...order, payment_status: 'refunded', attention: [] },
        movements: [PAYMENT, '2026-04-01 shopify refund -100.00'],
      },
    );
  });

  test('when its hold is voided', async () => {
    await expectInEveryOrder(
      shop,
      story(['03-01', 'authorized', [100, 100, 0]], ['04-01', 'voided', [100, 0, 0], canceled]),
      { order: { ...order, payment_status: 'unpaid' }, movements: [] },
    );
  });
});

test('a test order moves test money at a test source, and none at a live one', async () => {
  const body = shopifyOrder('trial', 'paid', 0, { test: true });
  expect(await outcomeOf(shop, 'shopify', body)).toMatchObject({ reason: 'mode_mismatch' });
  await shop.play('sandbox', body);
  expect(await find(shop, 'orders', 'test-trial')).toMatchObject({ mode: 'test' });
  expect(
    await shop.sql(`SELECT source, mode FROM tangguh.movements WHERE order_id LIKE '%trial'`),
  ).toEqual([{ source: 'sandbox', mode: 'test' }]);
});

test.each([
  ['orders/paid', 1],
  ['orders/updated', 0],
  ['orders/partially_fulfilled', 0],
])('after an import, %s writes order.paid %i times', async (topic, times) => {
  await subscribe(shop);
  const id = topic.replace('/', '-');
  await importEvents(shop, 'shopify', [shopifyOrder(id, 'paid')]);
  await shop.send('shopify', shopifyOrder(id, 'paid', 1, { fulfillment_status: 'partial' }), topic);
  const types = await orderMessages(shop, id);
  expect(types).toContain('order.processing');
  expect(types.filter((type) => type === 'order.paid')).toHaveLength(times);
});

test('all that is stored follows from the events at once', () => expectSameFromNothing(shop));
