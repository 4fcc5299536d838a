import { describe, expect, test } from 'vitest';
import { subscribe } from '../delivery/receiver.ts';
import { importEvents } from '../support/commands.ts';
import { SECRET } from '../support/environment.ts';
import { envelope } from '../support/events.ts';
import { expectSameFromNothing } from '../support/from-nothing.ts';
import {
  expectInEveryOrder,
  movementsOf,
  orderMessages,
  type Webhook,
} from '../support/providers/every-order.ts';
import { transaction } from '../support/providers/midtrans.ts';
import { mockMidtrans } from '../support/providers/mock-apis.ts';
import { useMock } from '../support/providers/mock-server.ts';
import { atRest, becomes, find, placeOrder } from '../support/providers/shortcuts.ts';
import { useService } from '../support/service.ts';

const api = await useMock(mockMidtrans(SECRET));
const shop = useService({
  shop: { TYPE: 'envelope' },
  direct: { TYPE: 'midtrans', API_URL: api.url, CONFIRM: 'false' },
  confirmed: { TYPE: 'midtrans', API_URL: api.url },
});

/** Midnight UTC, as Midtrans writes it. */
const on = (day: string) => `2026-${day} 07:00:00`;
const BASE = { transaction_time: on('03-01'), gross_amount: '80000.00' };
const PAYMENT = '2026-03-01 direct payment 80000.00';
const PAID = { payment_status: 'paid', amount_paid: '80000.00', attention: [], fulfillable: true };

type Notification = [status: string, more?: object];
/** An order of 80000, and notifications of one transaction for it. */
const story =
  (...notifications: Notification[]) =>
  (id: string): Webhook[] => [
    ['shop', envelope('order.created', { id, amount: 80000, currency: 'IDR' })],
    ...notifications.map(([status, more]): Webhook => [
      'direct',
      transaction(id, status, { ...BASE, ...more }),
    ]),
  ];

const extra = (gross_amount_info: object) => ({ extra_info: { gross_amount_info } });
const priced = (gross: number, more: object = {}) => ({
  gross_amount: `${gross}.00`,
  metadata: extra({ original_amount: '80000', ...more }),
});
const entry = (id: number, amount: number, day: string, more: object = {}) => ({
  refund_chargeback_id: id,
  refund_amount: `${amount}.00`,
  created_at: on(day),
  ...more,
});
const listing = (...refunds) => ({
  refunds,
  refund_amount: `${refunds.reduce((total, { refund_amount }) => total + Number(refund_amount), 0)}.00`,
});

async function confirm(body) {
  api.transactions.put(body);
  await shop.play('confirmed', body);
  await atRest(shop);
}

describe("a buyer's fee", () => {
  test.each([
    ['under metadata', priced(80560)],
    ['at the top', { gross_amount: '80560.00', ...extra({ original_amount: 80000 }) }],
    [
      'with no price',
      { gross_amount: '80560.00', ...extra({ customer_imposed_payment_fee: 560 }) },
    ],
  ])('%s is left out', async (_name, fee) => {
    await expectInEveryOrder(shop, story(['settlement', fee]), {
      order: PAID,
      movements: [PAYMENT],
    });
  });

  test('is left out when it goes back, even if the refunds do not tell of it', async () => {
    const [first, rest] = [entry(1, 30000, '04-01'), entry(2, 50560, '05-01')];
    const [id] = await expectInEveryOrder(
      shop,
      story(
        ['settlement', priced(80560)],
        ['partial_refund', { ...priced(80560), ...listing(first) }],
        ['refund', { gross_amount: '80560.00', ...listing(first, rest) }],
      ),
      {
        order: { payment_status: 'refunded', amount_refunded: '80000.00', fulfillable: false },
        movements: [
          PAYMENT,
          '2026-04-01 direct refund -30000.00',
          '2026-05-01 direct refund -50000.00',
        ],
      },
    );
    expect(await find(shop, 'payments', 'direct', `tx-${id}`)).toMatchObject({
      status: 'refunded',
      amount: '80000.00',
      amount_refunded: '80000.00',
    });
  });

  test.each([
    ['refund', 'refund'],
    ['chargeback', 'chargeback'],
    ['deny', 'chargeback'],
  ])('is left out of a bare %s', async (status, type) => {
    await expectInEveryOrder(shop, story(['settlement', priced(80560)], [status, priced(80560)]), {
      order: { amount_paid: '0.00', fulfillable: false },
      movements: [PAYMENT, `now direct ${type} -80000.00`],
    });
  });
});

describe('a promotion', () => {
  test.each([
    ['alone', priced(75000)],
    ['before a fee', priced(75525, { customer_imposed_payment_fee: '525' })],
  ])('%s is a credit, which a whole refund undoes', async (name, amounts) => {
    const id = name.replaceAll(' ', '-');
    await placeOrder(shop, id, 80000, 'IDR');
    await confirm(transaction(id, 'settlement', { ...BASE, ...amounts }));
    await becomes(shop, `orders/${id}`, PAID);

    const whole = listing(entry(1, Number(amounts.gross_amount), '04-01'));
    await confirm(transaction(id, 'refund', { ...BASE, ...amounts, ...whole }));
    await becomes(shop, `orders/${id}`, { payment_status: 'refunded', fulfillable: false });
    expect(await movementsOf(shop, id)).toEqual([
      '2026-03-01 confirmed payment 75000.00',
      '2026-03-01 confirmed credit 5000.00',
      '2026-04-01 confirmed credit -5000.00',
      '2026-04-01 confirmed refund -75000.00',
    ]);
  });

  test.each([{}, { customer_imposed_payment_fee: '-79000' }])(
    'raises nothing while it is unsigned and unconfirmed, with %j',
    async (more) => {
      await expectInEveryOrder(shop, story(['settlement', priced(1000, more)]), {
        order: { payment_status: 'partially_paid', fulfillable: false },
        movements: ['2026-03-01 direct payment 1000.00'],
      });
    },
  );
});

describe('refunds', () => {
  const [first, second] = [entry(1, 5000, '03-30'), entry(2, 7000, '04-02')];
  const REFUNDS = ['2026-03-30 direct refund -5000.00', '2026-04-02 direct refund -7000.00'];

  test('have their own dates, which the bank does not move by confirming', async () => {
    const confirmed = { ...first, bank_confirmed_at: on('04-01') };
    await expectInEveryOrder(
      shop,
      story(
        ['settlement'],
        ['partial_refund', listing(first)],
        ['partial_refund', listing(confirmed, second)],
      ),
      {
        order: { payment_status: 'partially_refunded', amount_paid: '68000.00', fulfillable: true },
        movements: [PAYMENT, ...REFUNDS],
      },
    );
  });

  test('are dated, as is their payment, by one notification that lists them all', async () => {
    await expectInEveryOrder(shop, story(['partial_refund', listing(second, first)]), {
      order: { paid_at: '2026-03-01T00:00:00Z' },
      movements: [PAYMENT, ...REFUNDS],
    });
  });

  test('that are not listed come from the running total', async () => {
    await expectInEveryOrder(
      shop,
      story(['partial_refund', listing(first)], ['partial_refund', { refund_amount: '12000.00' }]),
      {
        order: { amount_refunded: '12000.00' },
        movements: [PAYMENT, REFUNDS[0], 'now direct refund -7000.00'],
      },
    );
  });
});

describe('a chargeback', () => {
  const IN_PART = {
    payment_status: 'partially_paid',
    amount_paid: '50000.00',
    amount_refunded: '0.00',
    attention: ['reversed'],
    fulfillable: false,
  };

  test.each([
    ['listed', listing(entry(1, 30000, '04-01')), '2026-04-01'],
    ['only a total', { refund_amount: '30000.00' }, 'now'],
  ])('of a part that is %s takes that part', async (_name, amounts, date) => {
    await expectInEveryOrder(shop, story(['partial_chargeback'], ['partial_chargeback', amounts]), {
      order: IN_PART,
      movements: [PAYMENT, `${date} direct chargeback -30000.00`],
    });
  });

  test('of a part that is never told takes all that remains', async () => {
    await expectInEveryOrder(shop, story(['settlement'], ['partial_chargeback']), {
      order: { amount_paid: '0.00', attention: ['reversed'], fulfillable: false },
      movements: [PAYMENT, 'now direct chargeback -80000.00'],
    });
  });

  const refund = entry(1, 9000, '03-20');
  test.each([
    ['partial_chargeback', listing(refund, entry(2, 30000, '04-01')), '2026-04-01', 30000],
    ['partial_chargeback', { refunds: [refund], refund_amount: '39000.00' }, 'now', 30000],
    ['chargeback', listing(refund, entry(2, 71000, '04-01')), '2026-04-01', 71000],
    ['chargeback', listing(refund), 'now', 71000],
  ])('leaves an earlier refund a refund: %s, case %#', async (status, amounts, date, lost) => {
    await expectInEveryOrder(shop, story(['partial_refund', listing(refund)], [status, amounts]), {
      order: { amount_refunded: '9000.00', attention: ['reversed'] },
      movements: [
        PAYMENT,
        '2026-03-20 direct refund -9000.00',
        `${date} direct chargeback -${lost}.00`,
      ],
    });
  });
});

describe('a card', () => {
  const card = { payment_type: 'credit_card' };
  const settlement: Notification = ['settlement', { ...card, settlement_time: on('03-02') }];

  test('is paid when it is captured, and stays so once it has settled', async () => {
    await expectInEveryOrder(shop, story(['capture', card], settlement, ['cancel', card]), {
      order: { ...PAID, paid_at: '2026-03-01T00:00:00Z' },
      movements: [PAYMENT],
    });
  });

  test.each(['cancel', 'deny'])('has paid nothing after a capture and a %s', async (status) => {
    await expectInEveryOrder(shop, story(['capture', card], [status, card]), {
      order: { payment_status: 'unpaid', attention: [], fulfillable: false, paid_at: null },
      movements: [],
    });
  });
});

test.each([
  ['direct', 'bank_transfer', 'settlement', 1],
  ['confirmed', 'bank_transfer', 'settlement', 1],
  ['confirmed', 'credit_card', 'capture', 1],
  ['direct', 'credit_card', 'settlement', 0],
  ['confirmed', 'credit_card', 'settlement', 0],
])(
  'at a %s source, after an import, a %s %s writes order.paid %i times',
  async (source, payment_type, status, times) => {
    await subscribe(shop);
    const id = `late-${source}-${payment_type}-${status}`;
    const body = transaction(id, status, { payment_type });
    await importEvents(shop, source, [{ ...body, currency: 'IDR' }]);
    expect(await orderMessages(shop, id)).toEqual([]);

    api.transactions.put(body);
    await shop.play(source, body);
    await atRest(shop);
    const types = await orderMessages(shop, id);
    expect(types.filter((type) => type === 'order.paid')).toHaveLength(times);
  },
);

test('all that is stored follows from the events at once', () => expectSameFromNothing(shop));
