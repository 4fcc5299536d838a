import { expect, test } from 'vitest';
import type { Entry } from '../money/steps.js';
import type { SharedMember } from './order-movements.js';
import { settledDiscounts } from './settled-discounts.js';

const on = (day: string) => `2026-${day}T00:00:00Z`;
const entry = (type: Entry['type'], day: string, amount: number) =>
  ({ type, at: on(day), amount: String(amount) }) as Entry;
const paid = (day: string, amount: number) => entry('payment', day, amount);
const refund = (day: string, amount: number) => entry('refund', day, -amount);
const member = (entries: Entry[], discounts: Entry[] = []) =>
  ({ share: { entries, discounts } }) as SharedMember;

test.for<[string, Entry[][]]>([
  [
    'beside a double payment that went back',
    [
      [paid('03-02', 40), refund('03-02', 39)],
      [paid('03-03', 39)],
      [paid('03-04', 80), refund('03-05', 80)],
    ],
  ],
  ['in the instant of its refund', [[paid('03-02', 40), refund('03-03', 39)], [paid('03-03', 39)]]],
  ['all in one instant', [[paid('03-02', 40), refund('03-02', 39)], [paid('03-02', 39)]]],
])('a deposit that is refunded and paid again uses up no coupon: %s', ([, payments]) => {
  const invoice = member([paid('03-01', 80)], [entry('credit', '03-01', 20)]);
  const oldPrices = [{ amount: '135', until: on('04-02') }];
  for (const inTurn of [payments, payments.toReversed()]) {
    const members = [invoice, ...inTurn.map((entries) => member(entries))];
    expect(settledDiscounts(members, '150', oldPrices).get(invoice)).toBe('15');
  }
});
