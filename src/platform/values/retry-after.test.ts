import { expect, test } from 'vitest';
import { readRetryAfter } from './retry-after.js';

const now = Date.parse('2026-03-01T08:00:00Z');

test.each([
  ['90', 90_000],
  [' 1.5 ', 1500],
  ['0', 0],
  ['Sun, 01 Mar 2026 08:02:00 GMT', 120_000],
  ['Sunday, 01-Mar-26 08:02:00 GMT', 120_000],
  ['Sun Mar  1 08:02:00 2026', 120_000],
  ['Sun, 01 Mar 2026 07:00:00 GMT', 0],
  ['99999999999', 86_400_000],
  ['-1', undefined],
  ['soon', undefined],
  ['soon 5', undefined],
  ['Sun, 99 Mar 2026 08:02:00 GMT', undefined],
  ['', undefined],
  [undefined, undefined],
])('Retry-After of %j asks for %j ms', (header, wait) => {
  expect(readRetryAfter(header, now)).toBe(wait);
});
