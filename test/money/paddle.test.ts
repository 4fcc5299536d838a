import { describe, expect, test } from 'vitest';
import { Payload } from '../../src/providers/payload.ts';
import { readEvent } from '../../src/providers/read-event.ts';
import { expectSameFromNothing } from '../support/from-nothing.ts';
import { expectInAnyOrder, type MoneyStory } from '../support/providers/money-stories.ts';
import { paddleAdjustment, paddleEvent, paddleTransaction } from '../support/providers/paddle.ts';
import { sourceOf } from '../support/providers/source.ts';
import { useService } from '../support/service.ts';

const shop = useService({ paddle: { TYPE: 'paddle' }, shop: { TYPE: 'envelope' } });

// Days are those of March, and every price is 45.00 unless a story says otherwise.
const march = (day: number) => new Date(Date.UTC(2026, 2, day, 12)).toISOString();
const event = (type: string, data: object, day: number) => ({
  ...paddleEvent(type, data),
  occurred_at: march(day),
});
/** An entity as a lookup stores it, long after it was made. */
const fetched = (entity: string, data: object) => event(`${entity}.fetched`, data, 100);

const completed = (key: string, more: object = {}) =>
  event('transaction.completed', paddleTransaction(key, 'completed', more), 1);
const totals = (stated: object, more: object = {}) => ({ details: { totals: stated, ...more } });
const adjustment = (key: string, action: string, status: string, day: number, total = '1500') => ({
  ...paddleAdjustment(key, action, status, total),
  created_at: march(day),
});
const created = (key: string, action: string, day: number, status = 'approved') =>
  event('adjustment.created', adjustment(key, action, status, day), day);
/** The adjustment of 5 March gets a new status. */
const updated = (key: string, action: string, day: number, status: string) =>
  event('adjustment.updated', adjustment(key, action, status, 5), day);

const PAID = { payment_status: 'paid', amount_paid: '45.00', attention: [], fulfillable: true };
const PAYMENT = 'payment 45.00 03-01';
const stories = (table: Record<string, MoneyStory>) =>
  test.each(Object.entries(table))('%s', (_, story) =>
    expectInAnyOrder(shop, 'paddle', { price: '45 EUR', ...story }),
  );

describe.each(['chargeback', 'chargeback_warning'])('a %s', (action) => {
  const reversed = (more: MoneyStory['events']): MoneyStory => ({
    events: (key) => [completed(key), ...more(key)],
    order: PAID,
    movements: [PAYMENT, 'chargeback -15.00 03-05', 'chargeback_reversal 15.00 03-20'],
  });
  stories({
    'takes its own amount, and is no refund': {
      events: (key) => [completed(key), created(key, action, 5)],
      order: {
        payment_status: 'partially_paid',
        amount_paid: '30.00',
        amount_refunded: '0.00',
        attention: ['reversed'],
        fulfillable: false,
      },
      movements: [PAYMENT, 'chargeback -15.00 03-05'],
    },
    'is undone by a reversal': reversed((key) => [
      created(key, action, 5),
      created(key, `${action}_reverse`, 20),
    ]),
    'is undone by turning `reversed`': reversed((key) => [
      created(key, action, 5),
      updated(key, action, 20, 'reversed'),
    ]),
    'is undone once by both': reversed((key) => [
      created(key, action, 5),
      created(key, `${action}_reverse`, 20),
      updated(key, action, 20, 'reversed'),
    ]),
    'and its reversal keep their dates in a backfill': reversed((key) => [
      fetched('adjustment', adjustment(key, action, 'reversed', 5)),
      fetched('adjustment', adjustment(key, `${action}_reverse`, 'approved', 20)),
    ]),
  });
});

describe('an adjustment', () => {
  const refunded = (day: string, more: MoneyStory['events']): MoneyStory => ({
    events: (key) => [completed(key), ...more(key)],
    order: { payment_status: 'partially_refunded', amount_paid: '30.00', amount_refunded: '15.00' },
    movements: [PAYMENT, `refund -15.00 ${day}`],
  });
  const fetchedRefund = (key: string, updated_at: string) =>
    fetched('adjustment', { ...adjustment(key, 'refund', 'approved', 5), updated_at });
  const untouched = (more: MoneyStory['events']): MoneyStory => ({
    events: (key) => [completed(key), ...more(key)],
    order: PAID,
    movements: [PAYMENT],
  });
  stories({
    'refunds when it is approved': refunded('03-08', (key) => [
      created(key, 'refund', 5, 'pending_approval'),
      updated(key, 'refund', 8, 'approved'),
      fetchedRefund(key, march(9)),
    ]),
    'refunds at its last change in a backfill': refunded('03-08', (key) => [
      fetchedRefund(key, march(8)),
    ]),
    'refunds when it was made if it never changed': refunded('03-05', (key) => [
      fetchedRefund(key, '0001-01-01T00:00:00Z'),
    ]),
    'takes nothing while it waits': untouched((key) => [
      created(key, 'refund', 5, 'pending_approval'),
    ]),
    'takes nothing if it is rejected': untouched((key) => [
      created(key, 'refund', 5, 'pending_approval'),
      updated(key, 'refund', 8, 'rejected'),
    ]),
    'takes nothing if it is a credit': untouched((key) => [
      created(key, 'credit', 5),
      created(key, 'credit_reverse', 6),
    ]),
    'takes the money once if a warning becomes a chargeback': {
      events: (key) => [
        completed(key),
        created(key, 'chargeback_warning', 5),
        updated(key, 'chargeback_warning', 9, 'reversed'),
        created(key, 'chargeback_warning_reverse', 9),
        created(key, 'chargeback', 10),
      ],
      order: { amount_paid: '30.00', attention: ['reversed'] },
      movements: [
        PAYMENT,
        'chargeback -15.00 03-05',
        'chargeback_reversal 15.00 03-09',
        'chargeback -15.00 03-10',
      ],
    },
  });
});

describe('a transaction', () => {
  const period = (key: string, day: number, origin: string) => {
    const payments = [{ amount: '4500', status: 'captured', captured_at: march(day) }];
    const more = { id: `txn_${day}_${key}`, subscription_id: `sub_${key}`, origin, payments };
    return event('transaction.completed', paddleTransaction(key, 'completed', more), day + 1);
  };
  const credited = (key: string, more: object) => {
    const whole = { ...totals({ grand_total: '0', credit: '4500' }), payments: [] };
    const times = { billed_at: march(2), updated_at: march(9) };
    return [fetched('transaction', completed(key, { ...whole, ...times, ...more }).data)];
  };
  stories({
    "is paid in part from the customer's balance": {
      events: (key) => [completed(key, totals({ grand_total: '2500', credit: '2000' }))],
      order: PAID,
      movements: ['payment 25.00 03-01', 'credit 20.00 03-01'],
    },
    'that the balance covers is paid when it is billed': {
      events: (key) => credited(key, { collection_mode: 'automatic' }),
      order: PAID,
      movements: ['credit 45.00 03-02'],
    },
    'that is an issued invoice is paid when a credit settles it': {
      events: (key) => credited(key, { collection_mode: 'manual' }),
      order: PAID,
      movements: ['credit 45.00 03-09'],
    },
    'with a discount pays a list price that includes tax': {
      events: (key) => {
        const tax_rates_used = [{ tax_rate: '0.19', totals: { discount: '378' } }];
        const stated = { grand_total: '4050', discount: '378' };
        return [completed(key, totals(stated, { tax_rates_used }))];
      },
      order: PAID,
      movements: ['payment 40.50 03-01', 'credit 4.50 03-01'],
    },
    'that renews does not overpay, and is dated by its capture': {
      events: (key) => [
        period(key, 1, 'web'),
        period(key, 10, 'subscription_update'),
        period(key, 30, 'subscription_recurring'),
      ],
      order: { ...PAID, amount_paid: '135.00' },
      movements: [PAYMENT, 'payment 45.00 03-10', 'payment 45.00 03-30'],
    },
    'is known as a renewal although the first was never seen': {
      price: '30 EUR',
      events: (key) => [period(key, 30, 'subscription_recurring')],
      order: PAID,
      movements: ['payment 45.00 03-30'],
    },
    'for a downgrade moves nothing': {
      events: (key) => {
        const stated = { grand_total: '-900', discount: '-100', credit_to_balance: '900' };
        return [completed(key), completed(key, { id: `txn_2_${key}`, ...totals(stated) })];
      },
      order: PAID,
      movements: [PAYMENT],
      resources: (key) => ({ [`invoices/paddle/txn_2_${key}`]: { amount: '0.00' } }),
    },
  });
});

test.each([
  ['transaction.paid', true],
  ['transaction.completed', true],
  ['adjustment.updated', true],
  ['transaction.updated', undefined],
  ['transaction.revised', undefined],
  ['transaction.fetched', undefined],
  ['adjustment.fetched', undefined],
])('whether %s may announce what a backfill has read: %s', (type, news) => {
  const { data } = type.startsWith('adj') ? created('1', 'refund', 5) : completed('1');
  const payload = new Payload(Buffer.from(JSON.stringify(event(type, data, 1))));
  expect(JSON.parse(readEvent(sourceOf('paddle'), payload).facts!)[0].news).toBe(news);
});

test('all that was stored step by step follows from the events', () => expectSameFromNothing(shop));
