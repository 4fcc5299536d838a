import { Readable } from 'node:stream';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { halve, MAX_LINE_BYTES, wholeLines } from './whole-lines.js';

const runsOf = (chunks, size) =>
  Readable.from(wholeLines(Readable.from(chunks), { bytes: size, lines: 3 })).toArray();
const text = fc.string({ unit: fc.constantFrom('a', '\n') });

test('however the bytes come, none is lost and no line is cut', async () => {
  const property = fc.property(fc.array(text), fc.nat(20), async (chunks, size) => {
    const runs = (
      await runsOf(
        chunks.map((chunk) => Buffer.from(chunk)),
        size,
      )
    ).map(String);
    expect(runs.join('')).toBe(chunks.join(''));
    expect(runs.slice(0, -1).filter((run) => !run.endsWith('\n'))).toEqual([]);
  });
  await fc.assert(property, { seed: 1 });
});

test('a line past the limit is dropped, and its neighbours are not', async () => {
  const megabyte = Buffer.alloc(2 ** 20, 'x');
  const giant = Array(MAX_LINE_BYTES / megabyte.length + 2).fill(megabyte);
  const input = Readable.from([Buffer.from('before\nx'), ...giant, Buffer.from('x\nafter\n')]);
  const runs = [];
  for await (const run of wholeLines(input, { bytes: 100, lines: 3 }))
    runs.push(run && String(run));
  expect(runs).toEqual(['before\n', null, 'after\n']);
});

test('anything but one line can be halved', async () => {
  const property = fc.property(text, (lines) => {
    const halves = halve(Buffer.from(lines))?.map(String);
    expect(halves !== undefined).toBe(lines.slice(0, -1).includes('\n'));
    if (halves) expect(halves).toEqual([expect.stringMatching(/\n$/), expect.stringMatching(/./s)]);
  });
  await fc.assert(property, { seed: 1 });
});
