import { mkdtempDisposableSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readEnvFile } from './variables.js';

const LINES = ['PORT=3000', '# a comment', '', 'export SECRET="a#b $c"', "URL='x=y' # why", ''];

test.each([
  ['LF', LINES.join('\n')],
  ['CRLF', LINES.join('\r\n')],
  ['CR', LINES.join('\r')],
  ['a byte order mark', `\ufeff${LINES.join('\n')}`],
  ['spaces around the equals sign', LINES.join('\n').replace('PORT=', ' PORT = ')],
])('an .env file with %s gives the same settings', (_, text) => {
  using folder = mkdtempDisposableSync(join(tmpdir(), 'tangguh-test-'));
  writeFileSync(join(folder.path, '.env'), text);

  expect(readEnvFile(join(folder.path, '.env'))).toEqual({
    PORT: '3000',
    SECRET: 'a#b $c',
    URL: 'x=y',
  });
});

test('an empty value with a trailing space does not swallow the next line', () => {
  using folder = mkdtempDisposableSync(join(tmpdir(), 'tangguh-test-'));
  writeFileSync(join(folder.path, '.env'), 'READ_TOKEN= \nPORT=3000\n');

  expect(readEnvFile(join(folder.path, '.env'))).toEqual({ READ_TOKEN: '', PORT: '3000' });
});
