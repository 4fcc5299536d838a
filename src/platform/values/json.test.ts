import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { MAX_VALUES, parseJson, writeJson } from './json.js';

const RUNS = { seed: 8259, numRuns: 500 };

test('it reads what JSON.parse reads, and refuses what that refuses', async () => {
  const damaged = fc
    .tuple(fc.json({ maxDepth: 4 }), fc.nat(), fc.constantFrom('', '', '"', '\\', '1e', '-', '}'))
    .map(
      ([json, at, extra]) => json.slice(0, at % json.length) + extra + json.slice(at % json.length),
    );
  await fc.assert(
    fc.property(damaged, (text) => {
      let expected;
      try {
        expected = JSON.stringify(JSON.parse(text));
      } catch {
        expect(() => parseJson(text)).toThrow('not valid JSON');
        return;
      }
      expect(JSON.stringify(JSON.parse(writeJson(parseJson(text))))).toBe(expected);
    }),
    RUNS,
  );
});

test('it never rounds a number', async () => {
  await fc.assert(
    fc.property(fc.bigInt(), fc.stringMatching(/^(\.\d{0,20}[1-9])?$/), (whole, fraction) => {
      const text = `{"a":["${whole}\\"",${whole || 1}${fraction}]}`;
      expect(writeJson(parseJson(text))).toBe(text);
    }),
    RUNS,
  );
});

test('it refuses more values than a replica has memory for', () => {
  const list = (count: number) => `[${Array(count).fill('1e999')}]`;
  expect(writeJson(parseJson(list(MAX_VALUES - 1))) === list(MAX_VALUES - 1)).toBe(true);
  expect(() => parseJson(list(MAX_VALUES))).toThrow('more than 500000 values');
});
