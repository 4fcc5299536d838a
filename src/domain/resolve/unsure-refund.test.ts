import { expect, test } from 'vitest';
import { resolve } from './resolve.js';

const event = (seq: number, fact: object) => ({
  seq: String(seq),
  source: 'gateway',
  event_id: `evt_${seq}`,
  received_at: '2026-01-01T00:00:00Z',
  facts: [{ time: `2026-01-0${seq}T00:00:00Z`, ...fact }],
});
const paid = event(1, { fields: { status: 'paid', amount: '45' } });
const refund = { part: { role: 'refund', id: 'a' }, fields: { status: 'succeeded', amount: '40' } };
const unsure = event(2, { ...refund, mayBeDispute: true });
const overturned = event(3, {
  part: { role: 'dispute', id: 'a' },
  fields: { status: 'overturned', amount: '40' },
});
const returns = (...events) =>
  resolve('invoice', events).money.returns.map(({ type, at }) => `${type} ${at.slice(0, 10)}`);

test('a refund that may be a dispute is one once another event says so', () => {
  expect(returns(paid, unsure)).toEqual(['refund 2026-01-02']);
  expect(returns(paid, unsure, overturned)).toEqual([
    'chargeback 2026-01-02',
    'chargeback_reversal 2026-01-03',
  ]);
});

test('any other refund stays one, even if a dispute has its id', () => {
  expect(returns(paid, event(2, refund), overturned)).toContain('refund 2026-01-02');
});
