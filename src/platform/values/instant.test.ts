import { expect, test } from 'vitest';
import { compareInstants, readInstant } from './instant.js';

test.each([
  '2025-08-20T10:15:10Z',
  '2025-08-20t10:15:10.000z',
  '2025-08-20 17:15:10+07:00',
  '2025-08-20T17:15:10+0700',
  '2025-08-20 06:15:10-04',
  '1755684910',
])('%s is one instant', (text) => expect(readInstant(text)).toBe('2025-08-20T10:15:10Z'));

test.each(['2025-08-20T10:15:10', '2025-02-30T00:00:00Z', '2025-08-20T25:00:00Z', '1755684910000'])(
  '%s is none',
  (text) => expect(readInstant(text)).toBeUndefined(),
);

test('instants compare to the last digit', () => {
  const rising = ['', '.000000001', '.09', '.1'].map((f) =>
    readInstant(`2025-08-20T10:15:10${f}Z`),
  );
  expect(rising.toReversed().sort(compareInstants)).toEqual(rising);
});
