import { expect, test } from 'vitest';
import { envelope } from '../support/events.ts';
import { expectInEveryOrder, type Webhook } from '../support/providers/every-order.ts';
import { find } from '../support/providers/shortcuts.ts';
import { useService } from '../support/service.ts';

const shop = useService({ shop: { TYPE: 'envelope' } });

const on = (day: string) => `2026-${day}T00:00:00Z`;
const event = (day: string, type: string, data: object): Webhook => [
  'shop',
  envelope(type, { currency: 'USD', ...data }, 0, { occurred_at: on(day) }),
];

async function play(...webhooks: Webhook[]) {
  for (const [source, body] of webhooks) await shop.play(source, body);
}

test('a payment belongs to the order that its invoice has from another payment', () =>
  expectInEveryOrder(
    shop,
    (id) => [
      event('06-02', 'invoice.paid', { id, amount: 100 }),
      event('06-01', 'payment.succeeded', {
        id: `a-${id}`,
        invoice_id: id,
        amount: 60,
        order_id: id,
      }),
      event('06-02', 'payment.succeeded', { id: `b-${id}`, invoice_id: id, amount: 40 }),
    ],
    {
      order: { payment_status: 'paid', amount_paid: '100.00', attention: [] },
      movements: ['2026-06-01 shop payment 60.00', '2026-06-02 shop payment 40.00'],
    },
  ));

test('a dispute does not undo a refund', () =>
  expectInEveryOrder(
    shop,
    (id) => [
      event('06-01', 'payment.succeeded', { id, order_id: id, amount: 100 }),
      event('06-02', 'payment.refunded', { id }),
      event('07-01', 'payment.disputed', { id }),
    ],
    {
      order: { payment_status: 'refunded', amount_paid: '0.00', attention: ['disputed'] },
      movements: ['2026-06-01 shop payment 100.00', '2026-06-02 shop refund -100.00'],
    },
  ));

test.each(['payment', 'invoice'])('a paid %s keeps its paid_at when it is voided', async (kind) => {
  const data = { id: 'voided', amount: 100 };
  await play(event('07-01', `${kind}.voided`, data), event('06-01', `${kind}.paid`, data));
  expect(await find(shop, `${kind}s`, 'shop', data.id)).toMatchObject({ paid_at: on('06-01') });
});

test.each([
  ['refunded', 'refund'],
  ['reversed', 'chargeback'],
])('a payment of no stated amount that is %s takes back what its invoice got', (word, type) =>
  expectInEveryOrder(
    shop,
    (id) => [
      event('06-01', 'order.created', { id, amount: 100 }),
      event('06-01', 'invoice.paid', { id, order_id: id, amount: 100 }),
      event('07-01', `payment.${word}`, { id, invoice_id: id }),
    ],
    {
      order: { amount_paid: '0.00', fulfillable: false },
      movements: ['2026-06-01 shop payment 100.00', `2026-07-01 shop ${type} -100.00`],
    },
  ),
);
