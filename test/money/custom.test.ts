import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { temporaryFolder } from '../support/database.ts';
import { envelope } from '../support/events.ts';
import { expectSameFromNothing } from '../support/from-nothing.ts';
import { expectInEveryOrder, type Webhook } from '../support/providers/every-order.ts';
import { find } from '../support/providers/shortcuts.ts';
import { useService } from '../support/service.ts';

/** Saves the example of the docs beside the file that it imports. */
function documentedModule(): string {
  const [, code] = /```js\n(.*?)```/s.exec(readFileSync('docs/providers/custom.md', 'utf8'))!;
  const folder = temporaryFolder();
  copyFileSync('examples/custom-provider/kasir.mjs', join(folder, 'kasir.mjs'));
  writeFileSync(join(folder, 'money.mjs'), code);
  return join(folder, 'money.mjs');
}

const shop = useService(() => ({
  shop: { TYPE: 'envelope' },
  kasir: { TYPE: 'custom', MODULE: documentedModule() },
  old: { TYPE: 'custom', MODULE: 'test/support/providers/released-provider.mjs' },
}));

const on = (day: string) => `2026-${day}T00:00:00Z`;

describe('the example in the docs', () => {
  const placed = (id): Webhook => ['shop', envelope('order.created', { id, amount: 100 })];
  const kasir = (id, day, state, total, more: object = {}): Webhook => {
    const ids = { notification_id: `${id}-${day}`, payment_id: id, case_id: day };
    return ['kasir', { ...ids, reference: id, changed_at: on(day), state, total, ...more }];
  };

  test('states a fee, a credit, a discount, a renewal and an invoice', async () => {
    const first = { surcharge: 2, from_wallet: 20, coupon: 10, bill_id: 'bill-1', cycle: 1 };
    const [id] = await expectInEveryOrder(
      shop,
      (key) => [
        placed(key),
        kasir(key, '03-01', 'PAID', 72, first),
        kasir(key, '04-01', 'PAID', 100, { payment_id: `${key}-2`, cycle: 2 }),
      ],
      {
        order: { payment_status: 'paid', amount_paid: '200.00', attention: [], fulfillable: true },
        movements: [
          '2026-03-01 kasir payment 70.00',
          ...Array(2).fill(expect.stringMatching(/^2026-03-01 kasir credit (10|20)\.00$/)),
          '2026-04-01 kasir payment 100.00',
        ],
      },
    );
    expect(await find(shop, 'payments', 'kasir', id)).toMatchObject({ invoice_id: 'bill-1' });
  });

  test('states a refund, a lost dispute and its reversal', async () => {
    await expectInEveryOrder(
      shop,
      (id) => [
        kasir(id, '03-01', 'PAID', 100),
        kasir(id, '04-01', 'REFUNDED', 10),
        kasir(id, '05-01', 'DISPUTE_LOST', 30),
        kasir(id, '06-01', 'DISPUTE_REVERSED', 30),
      ],
      {
        order: { amount_paid: '90.00', attention: [] },
        movements: [
          '2026-03-01 kasir payment 100.00',
          '2026-04-01 kasir refund -10.00',
          '2026-05-01 kasir chargeback -30.00',
          '2026-06-01 kasir chargeback_reversal 30.00',
        ],
      },
    );
  });
});

describe('a module written for the released interface', () => {
  const old = (id, day, status, more: object, kind = 'payment'): Webhook => [
    'old',
    { kind, id, at: on(day), status, ...more },
  ];

  test("gets the movements of a payment's parts", async () => {
    await expectInEveryOrder(
      shop,
      (id) => [
        old(id, '02-28', 'pending', { role: 'session', part: 's', amount: 100, order: id }),
        old(id, '03-01', 'succeeded', { role: 'charge', part: 'c', amount: 100 }),
        old(id, '04-01', 'succeeded', { role: 'refund', part: 'r', amount: 10 }),
        old(id, '05-01', 'lost', { role: 'dispute', part: 'd' }),
      ],
      {
        order: { amount_paid: '0.00', amount_refunded: '10.00', attention: ['reversed'] },
        movements: [
          '2026-03-01 old payment 100.00',
          '2026-04-01 old refund -10.00',
          '2026-05-01 old chargeback -90.00',
        ],
      },
    );
  });

  test('has an invoice and its payment counted once, with the refunds of both', async () => {
    await expectInEveryOrder(
      shop,
      (id) => [
        old(id, '03-01', 'paid', { amount: 100, order: id }, 'invoice'),
        old(id, '03-01', 'succeeded', { amount: 100, order: id }),
        old(id, '04-01', 'partially_refunded', { amount_refunded: 10 }),
        old(id, '05-01', 'succeeded', { role: 'refund', part: 'r', amount: 5 }, 'invoice'),
      ],
      {
        order: { payment_status: 'partially_refunded', amount_paid: '85.00' },
        movements: [
          '2026-03-01 old payment 100.00',
          '2026-04-01 old refund -10.00',
          '2026-05-01 old refund -5.00',
        ],
      },
    );
  });
});

test('all that is stored follows from the events at once', () => expectSameFromNothing(shop));
