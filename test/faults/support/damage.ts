import * as fc from 'fast-check';

const TIMES = [
  '0000-00-00',
  '0001-01-01T00:00:00+23:59',
  '9999-12-31T23:59:60-23:59',
  '2025-02-30T10:00:00Z',
  '2025-08-20T10:00:00.1234567891Z',
  '2025-08-20',
];
const NUMBERS = [
  '0',
  '-0',
  '-1',
  '1',
  '1.5',
  '1e999999999',
  '1e-999999999',
  '2147483648',
  '9007199254740993',
  '9223372036854775808',
  '9'.repeat(400),
];
const WORDS = [
  '',
  ' ',
  'null',
  'true',
  '__proto__',
  'constructor',
  '\0',
  'a\0b',
  '\ud800',
  '😀',
  '%',
  '_',
  '\\',
  "'",
  '"',
  '$1',
  ':id',
  '{}',
  '*',
  '../..',
  '\r\n',
  'x'.repeat(300),
  '€'.repeat(255),
];

/** Text that parsers and PostgreSQL are known to trip over, and any other. */
export const oddText = fc.oneof(
  { weight: 5, arbitrary: fc.constantFrom(...TIMES, ...NUMBERS, ...WORDS) },
  { weight: 1, arbitrary: fc.string({ unit: 'binary', maxLength: 8 }) },
);

/** The text of a JSON value of any type. */
export const oddJson = fc.oneof(
  oddText.map((text) => JSON.stringify(text)),
  fc.constantFrom(
    ...NUMBERS,
    'null',
    'true',
    'false',
    '[]',
    '[null]',
    '[[]]',
    '{}',
    '{"__proto__":{"id":1}}',
    '{"toString":1}',
  ),
  oddText.map((text) => JSON.stringify([text])),
  oddText.map((text) => JSON.stringify({ [text]: text })),
);

/** What can be in a header. */
export const oddHeader = oddText.map((text) =>
  Buffer.from(text)
    .toString('latin1')
    .replace(/[^ -~\x80-\xff]/g, ',')
    .trim(),
);

/** Cuts, repeats or overwrites a stretch of bytes. */
export const byteDamage = fc
  .tuple(
    fc.nat(),
    fc.nat(12),
    fc.oneof(
      fc.uint8Array({ maxLength: 3 }),
      oddText.map((text) => Buffer.from(text)),
    ),
  )
  .map(([place, length, patch]) => (bytes: Buffer) => {
    const at = place % (bytes.length + 1);
    return Buffer.concat([bytes.subarray(0, at), patch, bytes.subarray(at + length)]);
  });

/** Replaces one value of a JSON text, and leaves it JSON. */
export const valueDamage = fc.tuple(fc.nat(), oddJson).map(([place, json]) => (bytes: Buffer) => {
  const text = bytes.toString();
  const values = [...text.matchAll(/(?<=":)("[^"\\]*"|[\w.-]+|\{\}|\[\])/g)];
  const value = values[place % values.length];
  if (!value) return bytes;
  return Buffer.from(text.slice(0, value.index) + json + text.slice(value.index + value[0].length));
});

/** Percent-encodes bytes, so that half a surrogate pair can be sent too. */
export const encoded = (text: string) =>
  text === '\ud800' ? '%ED%A0%80' : text === '%' ? '%' : encodeURIComponent(text);
