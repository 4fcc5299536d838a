import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { indentJson, memberText } from '../../dashboard/format/json-text.ts';
import { formatMoney } from '../../dashboard/format/money.ts';
import { inTrueOrder, placesOf } from '../../dashboard/resources/places.ts';

const indented = (json: string, most = Infinity) =>
  indentJson(json, most)
    .tokens.map(({ text }) => text)
    .join('');

test('JSON is laid out as the native writer lays it out', async () => {
  await fc.assert(
    fc.property(fc.jsonValue(), (value) => {
      expect(indented(JSON.stringify(value))).toBe(JSON.stringify(value, null, 2));
    }),
    { seed: 1 },
  );
});

test('laying JSON out keeps what parsing would lose', () => {
  expect(indented('{"a":9007199254740993, "a":1.10,"\\u0041":[ ]}')).toBe(
    '{\n  "a": 9007199254740993,\n  "a": 1.10,\n  "\\u0041": []\n}',
  );
});

test('a member is cut out of JSON text, whatever its neighbours hold', async () => {
  await fc.assert(
    fc.property(fc.jsonValue(), fc.jsonValue(), (other, body) => {
      const json = JSON.stringify({ a: 'body', b: { body: other }, body, c: other });
      expect(memberText(json, 'body')).toBe(JSON.stringify(body));
    }),
    { seed: 1 },
  );
});

test('indentation cannot make the text grow without bound', () => {
  expect(indented('['.repeat(1000), 5000).length).toBeLessThan(5500);
  expect(indentJson('['.repeat(1000), 5000).whole).toBe(false);
});

test.each([
  ['150000.00', 'IDR', 'en-GB', 'IDR 150,000.00'],
  ['150000.00', 'IDR', 'id-ID', 'IDR 150.000,00'],
  ['-0.50', 'USD', 'en-GB', 'USD -0.50'],
  ['500', 'JPY', 'en-GB', 'JPY 500'],
  ['9007199254740993.000000001', null, 'en-GB', '9,007,199,254,740,993.000000001'],
])('%s %s reads in %s as %s', (amount, currency, locale, text) => {
  expect(formatMoney(amount, currency, locale).replace('\u00a0', ' ')).toBe(text);
});

test('an event is late if one that happened after it came before it', () => {
  const placed = placesOf([{ rank: 9 }, { rank: 5 }, { rank: null }, { rank: 7 }]);

  expect(placed.map(({ late }) => late)).toEqual([false, false, true, false]);
  expect(inTrueOrder(placed).map(({ arrived }) => arrived)).toEqual([3, 1, 4, 2]);
});
