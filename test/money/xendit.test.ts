import { describe, expect, test } from 'vitest';
import { subscribe } from '../delivery/receiver.ts';
import { until } from '../support/client.ts';
import { importEvents } from '../support/commands.ts';
import { envelope } from '../support/events.ts';
import { expectSameFromNothing } from '../support/from-nothing.ts';
import {
  expectInEveryOrder,
  movementsOf,
  orderMessages,
  type Webhook,
} from '../support/providers/every-order.ts';
import { mockXendit } from '../support/providers/mock-apis.ts';
import { useMock } from '../support/providers/mock-server.ts';
import { atRest, becomes, find, outcomeOf, sourceReport } from '../support/providers/shortcuts.ts';
import {
  xenditInvoice,
  xenditPayment,
  xenditRefund,
  xenditSession,
} from '../support/providers/xendit.ts';
import { useService } from '../support/service.ts';

const api = await useMock(mockXendit('xnd_1'));
const keyed = { TYPE: 'xendit', API_URL: api.url, API_KEY: 'xnd_1' };
const shop = useService({
  shop: { TYPE: 'envelope' },
  xendit: { TYPE: 'xendit' },
  confirmed: keyed,
  unconfirmed: { ...keyed, CONFIRM: 'false' },
});

const on = (day: string) => ({ updated: `2026-${day}T00:00:00Z` });
const xendit = (...bodies: object[]): Webhook[] => bodies.map((body) => ['xendit', body]);
const placed = (id: string): Webhook => [
  'shop',
  envelope('order.created', { id, amount: 89000, currency: 'IDR' }),
];
const suffixed = (order: string) => ({ reference_id: `${order}_GiWjPj9h9K` });
const PAID = { payment_status: 'paid', amount_paid: '89000.00', attention: [] };

describe('an invoice and a payment', () => {
  test('add up when they are different money', async () => {
    await expectInEveryOrder(
      shop,
      (id) => [
        placed(id),
        ...xendit(
          xenditInvoice(id, 'PAID', { amount: 50000 }),
          xenditPayment(id, 'SUCCEEDED', 600, { request_amount: 39000 }),
        ),
      ],
      {
        order: { ...PAID, fulfillable: true, paid_at: '2026-03-01T00:10:00Z' },
        movements: [
          '2026-03-01 xendit payment 50000.00',
          '2026-03-01T00:10:00 xendit payment 39000.00',
        ],
      },
    );
  });

  test('overpay when each pays the price, until one is refunded', async () => {
    const twice = (id) => [
      placed(id),
      ...xendit(xenditInvoice(id, 'PAID'), xenditPayment(id, 'SUCCEEDED', 600)),
    ];
    const payments = [
      '2026-03-01 xendit payment 89000.00',
      '2026-03-01T00:10:00 xendit payment 89000.00',
    ];
    await expectInEveryOrder(shop, twice, {
      order: { amount_paid: '178000.00', attention: ['overpaid'] },
      movements: payments,
    });
    await expectInEveryOrder(
      shop,
      (id) => [...twice(id), ...xendit(xenditRefund(id, 'a', 89000, 'SUCCEEDED', on('03-02')))],
      {
        order: { ...PAID, amount_refunded: '89000.00', fulfillable: true },
        movements: [...payments, '2026-03-02 xendit refund -89000.00'],
      },
    );
  });

  test("count once, for the invoice's order, when the invoice names the payment", async () => {
    const orders = await expectInEveryOrder(
      shop,
      (id) =>
        xendit(
          xenditInvoice(id, 'PAID', { payment_id: `py-${id}` }),
          xenditPayment(id, 'SUCCEEDED', 600, suffixed(id)),
          xenditRefund(id, 'a', 9000, 'SUCCEEDED', on('04-01')),
        ),
      {
        order: { payment_status: 'partially_refunded', amount_paid: '80000.00' },
        movements: [
          '2026-03-01T00:10:00 xendit payment 89000.00',
          '2026-04-01 xendit refund -9000.00',
        ],
      },
    );
    for (const id of orders) {
      expect(await find(shop, 'orders', suffixed(id).reference_id)).toBeUndefined();
      expect(await find(shop, 'invoices', 'xendit', `inv-${id}`)).toMatchObject({
        amount_refunded: '9000.00',
      });
    }
  });

  test("a refund reaches the order by the invoice's payment_id, with no event of the payment", async () => {
    await expectInEveryOrder(
      shop,
      (id) =>
        xendit(
          xenditInvoice(id, 'PAID', { payment_id: `py-${id}` }),
          xenditRefund(id, 'a', 89000, 'SUCCEEDED', on('04-01')),
        ),
      {
        order: { payment_status: 'refunded', amount_paid: '0.00' },
        movements: ['2026-03-01 xendit payment 89000.00', '2026-04-01 xendit refund -89000.00'],
      },
    );
  });
});

test("an invoice has received what the buyer paid, with the merchant's fees and before Xendit's", async () => {
  const fees = {
    fees: [{ type: 'shipping', value: 9000 }],
    paid_amount: 89000,
    fees_paid_amount: 4440,
    adjusted_received_amount: 84560,
    paid_at: '2026-03-02T00:00:00Z',
  };
  await expectInEveryOrder(
    shop,
    (id) => [
      placed(id),
      ...xendit(
        xenditInvoice(id, 'PAID', { ...fees, ...on('03-03') }),
        xenditInvoice(id, 'SETTLED', { ...fees, ...on('04-01') }),
      ),
    ],
    { order: PAID, movements: ['2026-03-02 xendit payment 89000.00'] },
  );
});

describe('a session', () => {
  test('gives its payment to its own order, and the suffixed order is gone', async () => {
    const orders = await expectInEveryOrder(
      shop,
      (id) => [
        placed(id),
        ...xendit(xenditPayment(id, 'SUCCEEDED', 0, suffixed(id)), xenditSession(id, 2)),
      ],
      { order: { ...PAID, fulfillable: true }, movements: ['2026-03-01 xendit payment 89000.00'] },
    );
    for (const id of orders) {
      expect(await find(shop, 'orders', suffixed(id).reference_id)).toBeUndefined();
    }
  });

  test('pays by itself', async () => {
    await expectInEveryOrder(shop, (id) => xendit(xenditSession(id)), {
      order: PAID,
      movements: ['2026-03-01 xendit payment 89000.00'],
    });
  });

  test.each([{ capture_method: 'MANUAL' }, { session_type: 'AUTHORIZATION' }])(
    'with %j pays nothing until its payment is captured',
    async (holds) => {
      const held = (id) => [placed(id), ...xendit(xenditSession(id, 0, holds))];
      await expectInEveryOrder(shop, held, {
        order: { payment_status: 'pending', fulfillable: false },
        movements: [],
      });
      const captures = [{ capture_amount: 50000, capture_timestamp: '2026-03-05T00:00:00Z' }];
      await expectInEveryOrder(
        shop,
        (id) => [...held(id), ...xendit(xenditPayment(id, 'SUCCEEDED', 9, { captures }))],
        {
          order: { payment_status: 'partially_paid' },
          movements: ['2026-03-05 xendit payment 50000.00'],
        },
      );
    },
  );

  test('has paid nothing once its payment is canceled', async () => {
    await expectInEveryOrder(
      shop,
      (id) => xendit(xenditSession(id), xenditPayment(id, 'CANCELED', 60, suffixed(id))),
      { order: { payment_status: 'unpaid' }, movements: [] },
    );
  });

  test.each([
    [{ status: 'EXPIRED' }, 'ignored'],
    [{ session_type: 'SAVE', amount: 0 }, 'ignored'],
    [{}, 'quarantined'],
  ])('with no payment_id and %j is %s', async (more, status) => {
    const body = xenditSession(`no-${Object.keys(more)}`, 0, { payment_id: null, ...more });
    expect(await outcomeOf(shop, 'xendit', body)).toMatchObject({ status });
    expect(await find(shop, 'orders', body.data.reference_id)).toBeUndefined();
  });

  test.each([0, 1])('is confirmed, with %i callback of its payment before it', async (before) => {
    const id = `confirmed-${before}`;
    const [payment, session] = [xenditPayment(id, 'SUCCEEDED', 0, suffixed(id)), xenditSession(id)];
    api.payments.put(payment.data);
    api.sessions.put(session.data);
    const edited = { ...session, data: { ...session.data, reference_id: 'another' } };
    for (const body of before ? [payment, edited] : [edited, payment]) {
      await shop.play('confirmed', body);
      await atRest(shop);
    }
    await becomes(shop, `orders/${id}`, PAID);
    expect(await movementsOf(shop, id)).toEqual(['2026-03-01 confirmed payment 89000.00']);
    expect(await find(shop, 'orders', suffixed(id).reference_id)).toBeUndefined();
    expect(await find(shop, 'orders', 'another')).toBeUndefined();
  });
});

describe('dates', () => {
  test('a payment keeps its date when it is updated later', async () => {
    await expectInEveryOrder(
      shop,
      (id) =>
        xendit(xenditPayment(id, 'SUCCEEDED'), xenditPayment(id, 'SUCCEEDED', 0, on('04-01'))),
      {
        order: { paid_at: '2026-03-01T00:00:00Z' },
        movements: ['2026-03-01 xendit payment 89000.00'],
      },
    );
  });

  test('each capture has its own', async () => {
    const first = { capture_amount: 30000, capture_timestamp: '2026-03-02T00:00:00Z' };
    const second = { capture_amount: 59000, capture_timestamp: '2026-04-02T00:00:00Z' };
    await expectInEveryOrder(
      shop,
      (id) => [
        placed(id),
        ...xendit(
          xenditPayment(id, 'SUCCEEDED', 0, { captures: [first], ...on('03-03') }),
          xenditPayment(id, 'SUCCEEDED', 0, { captures: [second, first], ...on('04-03') }),
        ),
      ],
      {
        order: { ...PAID, paid_at: '2026-04-02T00:00:00Z' },
        movements: ['2026-03-02 xendit payment 30000.00', '2026-04-02 xendit payment 59000.00'],
      },
    );
  });

  test('a refund counts from when it succeeds until it fails, and once when it is made again', async () => {
    const created = '2026-03-30T00:00:00Z';
    await expectInEveryOrder(
      shop,
      (id) =>
        xendit(
          xenditPayment(id, 'SUCCEEDED'),
          xenditRefund(id, 'a', 9000, 'SUCCEEDED', { created, ...on('04-01') }),
          xenditRefund(id, 'a', 9000, 'FAILED', { created, ...on('05-01') }),
          xenditRefund(id, 'b', 9000, 'SUCCEEDED', on('05-02')),
        ),
      {
        order: { amount_paid: '80000.00', amount_refunded: '9000.00' },
        movements: [
          '2026-03-01 xendit payment 89000.00',
          '2026-04-01 xendit refund -9000.00',
          '2026-05-01 xendit refund_reversal 9000.00',
          '2026-05-02 xendit refund -9000.00',
        ],
      },
    );
  });
});

test('a payment is announced if a backfill reads it while its callback waits for the lookup', async () => {
  await subscribe(shop);
  const invoice = xenditInvoice('overtaken', 'PAID');
  api.invoices.put(invoice);
  api.misbehave('hang', `/v2/invoices/${invoice.id}`);
  await shop.play('confirmed', invoice);
  await shop.api('POST', '/v1/sources/confirmed/backfill');
  await becomes(shop, `invoices/confirmed/${invoice.id}`, { status: 'paid' });
  api.recover();
  await atRest(shop);
  const types = await orderMessages(shop, invoice.external_id);
  expect(types.filter((type) => type === 'order.paid')).toHaveLength(1);
});

describe.each(['confirmed', 'unconfirmed'])('at a source that is %s', (source) => {
  test('a callback announces the payment that a backfill read first, once', async () => {
    await subscribe(shop);
    const invoice = xenditInvoice(`late-${source}`, 'PAID');
    api.invoices.put(invoice);
    await shop.api('POST', `/v1/sources/${source}/backfill`);
    await until(async () =>
      expect((await sourceReport(shop, source)).backfill).toMatchObject({ status: 'done' }),
    );
    await becomes(shop, `invoices/${source}/${invoice.id}`, { status: 'paid' });
    expect(await orderMessages(shop, invoice.external_id)).toEqual([]);

    await shop.play(source, invoice, { ...invoice, ...on('03-02') });
    await atRest(shop);
    const types = await orderMessages(shop, invoice.external_id);
    expect(types.filter((type) => type === 'order.paid')).toHaveLength(1);
  });

  test('a refund of an imported payment does not announce that it was paid', async () => {
    await subscribe(shop);
    const id = `old-${source}`;
    const [payment, refund] = [xenditPayment(id, 'SUCCEEDED'), xenditRefund(id, 'a', 9000)];
    await importEvents(shop, source, [payment, xenditInvoice(id, 'PAID', on('02-01'))]);
    api.refunds.put(refund.data);
    await shop.play(source, refund);
    await becomes(shop, `orders/${id}`, { payment_status: 'paid', amount_refunded: '9000.00' });
    const types = await orderMessages(shop, id);
    expect(types).not.toEqual([]);
    expect(types).not.toContain('order.paid');
  });
});

test('all that is stored follows from the events at once', () => expectSameFromNothing(shop));
