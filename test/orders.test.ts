import { describe, expect, test } from 'vitest';
import { envelope, permutations } from './support/events.ts';
import { useService } from './support/service.ts';

const service = useService({
  shop: { TYPE: 'envelope' },
  bank: { TYPE: 'envelope' },
  books: { TYPE: 'timestamped' },
});

type Step = [source: string, type: string, resource: Record<string, unknown>, seconds?: number];

const placed: Step = ['shop', 'order.created', { amount: 89000, currency: 'IDR' }];
const pay = (id, status, amount, more = {}, seconds = 0): Step => [
  'bank',
  `payment.${status}`,
  { id, amount, currency: 'IDR', ...more },
  seconds,
];

let runs = 0;

/** Plays the steps in every order, each time about an order of its own, which must end as `state`. */
async function expectInAnyOrder(steps: Step[], state: object) {
  for (const arrival of permutations(steps)) {
    const order = `order-${runs++}`;
    for (const [source, type, resource, seconds] of arrival) {
      const ids = type.startsWith('order.')
        ? { id: order }
        : { id: `${order}-${resource.id}`, order_id: order };
      await service.play(source, envelope(type, { ...resource, ...ids }, seconds));
    }
    expect(await service.get(`/v1/orders/${order}`), JSON.stringify(arrival)).toMatchObject(state);
  }
}

describe('an order stays paid', () => {
  test('when another attempt expires later', () =>
    expectInAnyOrder([placed, pay('b', 'succeeded', 89000), pay('a', 'expired', 89000, {}, 60)], {
      payment_status: 'paid',
      amount_paid: '89000.00',
    }));

  test('when one of two payments is refunded in full', () =>
    expectInAnyOrder([placed, pay('a', 'succeeded', 89000), pay('b', 'refunded', 89000)], {
      payment_status: 'paid',
      amount_paid: '89000.00',
      attention: [],
    }));

  test('when its attempts are known only by the order id', async () => {
    const attempts = [
      ['succeeded', 1_000],
      ['expired', 2_000],
    ];
    for (const [run, arrival] of permutations(attempts).entries()) {
      const data = { order_id: `attempts-${run}`, amount: 89000 };
      for (const [word, created] of arrival) {
        await service.play('books', {
          id: `${run}${word}`,
          type: `payment.${word}`,
          created,
          data,
        });
      }
      expect((await service.get(`/v1/orders/${data.order_id}`)).payment_status).toBe('paid');
    }
  });
});

describe('an order of 89000', () => {
  const invoice = (source): Step => [source, 'invoice.paid', { id: 'i', amount: 89000 }];

  test.each<[string, Step[], string, string, string[]]>([
    ['nothing', [], 'unpaid', '0.00', []],
    ['a pending payment', [pay('a', 'pending', 89000)], 'pending', '0.00', []],
    ['50000', [pay('a', 'succeeded', 50000)], 'partially_paid', '50000.00', ['underpaid']],
    [
      '89000 twice',
      [pay('a', 'succeeded', 89000), pay('b', 'succeeded', 89000)],
      'paid',
      '178000.00',
      ['overpaid'],
    ],
    [
      'dollars',
      [pay('a', 'succeeded', 89000, { currency: 'USD' })],
      'unpaid',
      '0.00',
      ['currency_mismatch'],
    ],
    [
      'an invoice and its payment',
      [invoice('bank'), pay('a', 'succeeded', 89000)],
      'paid',
      '89000.00',
      [],
    ],
    [
      "the shop's invoice too",
      [invoice('shop'), pay('a', 'succeeded', 89000)],
      'paid',
      '89000.00',
      [],
    ],
    [
      'a refund of 9000',
      [pay('a', 'succeeded', 89000, { amount_refunded: 9000 })],
      'partially_refunded',
      '80000.00',
      [],
    ],
    [
      'a whole refund',
      [pay('a', 'succeeded', 89000), pay('a', 'refunded', 89000, {}, 60)],
      'refunded',
      '0.00',
      [],
    ],
    ['a dispute', [pay('a', 'disputed', 89000)], 'paid', '89000.00', ['disputed']],
    ['a reversal', [pay('a', 'reversed', 89000)], 'unpaid', '0.00', ['reversed']],
    [
      'money, though it is canceled',
      [pay('a', 'succeeded', 89000), ['shop', 'order.cancelled', {}, 60]],
      'paid',
      '89000.00',
      ['paid_but_canceled'],
    ],
  ])('gets %s', (_name, steps, payment_status, amount_paid, attention) =>
    expectInAnyOrder([placed, ...steps], { payment_status, amount_paid, attention }),
  );
});

test('the version outranks the time', () =>
  expectInAnyOrder(
    [
      ['shop', 'order.delivered', { version: 1 }, 30],
      ['shop', 'order.processing', { version: 2 }, 10],
      ['shop', 'order.shipped', {}, 20],
    ],
    { status: 'processing' },
  ));

test('null is a statement, and absence is not', () =>
  expectInAnyOrder(
    [
      ['shop', 'order.created', { customer_id: 'cus_1', amount: 5 }, 0],
      ['shop', 'order.updated', { customer_id: null }, 10],
    ],
    { customer_id: null, amount: '5' },
  ));

test('a payment that moves to another order takes its money along', async () => {
  const payment = (order_id, seconds) =>
    envelope('payment.succeeded', { id: 'moved', order_id, amount: 5 }, seconds);
  await service.play('shop', envelope('order.created', { id: 'from', amount: 5 }));
  await service.play('bank', payment('from', 0), payment('to', 10));

  expect((await service.get('/v1/orders/from')).payment_status).toBe('unpaid');
  expect((await service.get('/v1/orders/to')).payment_status).toBe('paid');
});
