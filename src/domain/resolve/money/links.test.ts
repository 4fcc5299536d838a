import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { findLinks } from './links.js';

function paidAt(kind: string, index: number, seconds: number) {
  const paid = { at: new Date(seconds * 1000).toISOString(), seq: '1' };
  const unnamed = { order_id: null, invoice_id: null, payment_id: null, opened_at: null };
  return {
    seconds,
    key: { kind, source: 'gateway', id: String(index).padStart(5, '0') },
    state: { ...unnamed, customer_id: 'c', currency: 'USD', mode: 'live' },
    money: { paid, receipts: [{ ...paid, amount: index % 2 ? '10' : '10.00' }] },
  };
}

const paidAtEach = (kind: string, times: number[]) =>
  times.map((seconds, index) => paidAt(kind, index, seconds));

test('equal sums are paired as if every pair were tried, the closest first', async () => {
  const times = fc.array(fc.nat(12).map((step) => step * 20));
  const property = fc.property(times, times, (invoiceTimes, paymentTimes) => {
    const invoices = paidAtEach('invoice', invoiceTimes);
    const payments = paidAtEach('payment', paymentTimes);
    const apart = ([payment, invoice]) => Math.abs(payment.seconds - invoice.seconds);
    const taken = new Set();
    const expected = invoices
      .flatMap((invoice) => payments.map((payment) => [payment, invoice]))
      .filter((pair) => apart(pair) <= 60)
      .sort((a, b) => apart(a) - apart(b))
      .filter(([a, b]) => !taken.has(a) && !taken.has(b) && taken.add(a).add(b));
    expect(findLinks([...payments, ...invoices]).invoiceOf).toEqual(new Map(expected));
  });
  await fc.assert(property, { seed: 1 });
});

test('thousands of equal sums in one minute are all paired', () => {
  const times = Array.from({ length: 4000 }, (_, index) => index % 50);
  const crowd = [...paidAtEach('invoice', times), ...paidAtEach('payment', times)];
  expect(new Set(findLinks(crowd).invoiceOf.values()).size).toBe(4000);
});
