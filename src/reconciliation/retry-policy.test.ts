import { expect, test } from 'vitest';
import { instantAt } from '../platform/values/instant.js';
import { type Lookup, SWEEP } from './lookup.js';
import { updateAfterTry } from './retry-policy.js';

const NOW = Date.parse('2026-03-01T00:00:00Z');
const lookup = (more: Partial<Lookup>): Lookup => ({
  source: 'stripe',
  type: 'invoice',
  id: 'in_1',
  claim: '',
  notify: true,
  awaited: false,
  tries: 0,
  last_due_at: instantAt(NOW),
  missing_since: null,
  last_error: null,
  ...more,
});

function waitAfterFailure(more: Partial<Lookup>, retryAfter?: number) {
  const { due_at } = updateAfterTry(
    lookup(more),
    { outcome: 'failed', details: '', retryAfter },
    NOW,
    NOW,
  );
  return due_at && (Date.parse(due_at) - NOW) / 1000;
}

test('waits grow up to ten minutes, and are never shorter than Retry-After', () => {
  const waits = [0, 1, 2, 3, 4, 5, 6].map((tries) => waitAfterFailure({ tries }));
  expect(waits).toEqual([1, 5, 15, 60, 180, 600, 600]);
  expect(waitAfterFailure({}, 90_000)).toBe(90);
});

test('a failing lookup is given up at last, unless an event waits for it or it is a sweep', () => {
  expect(waitAfterFailure({ tries: 149 })).toBeNull();
  expect(waitAfterFailure({ tries: 9999, awaited: true })).toBe(600);
  expect(waitAfterFailure({ tries: 9999, type: SWEEP })).toBe(600);
});

test('a lookup that began before a later request was due is done again then', () => {
  const last_due_at = instantAt(NOW + 1500);
  const dueAfter = (began: number) =>
    updateAfterTry(lookup({ last_due_at }), { outcome: 'found' }, began, NOW + 2000).due_at;
  expect([dueAfter(NOW), dueAfter(NOW + 1500)]).toEqual([last_due_at, null]);
});
