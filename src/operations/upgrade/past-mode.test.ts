import { expect, test } from 'vitest';
import { environmentOf } from '../../../test/support/environment.ts';
import { readSources } from '../../ingestion/sources/read-sources.ts';
import { pastMode } from './past-mode.ts';

const shop = { TYPE: 'envelope' };
const sandbox = { TYPE: 'stripe', MODE: 'test' };

test.each([
  ['only a sandbox', { shop, sandbox }, '1001', 'test'],
  ['a live gateway', { shop, stripe: { TYPE: 'stripe' } }, '1001', 'live'],
  [
    'a sandbox with its prefix',
    { shop, sandbox: { ...sandbox, ORDER_PREFIX: 's/' } },
    's/1',
    'test',
  ],
  [
    'a sandbox with another prefix',
    { shop, sandbox: { ...sandbox, ORDER_PREFIX: 's/' } },
    '1',
    'live',
  ],
])("a shop's old order beside %s has the mode that a new one would", async (_, given, id, mode) => {
  const sources = await readSources(environmentOf(given, {}));
  expect(pastMode({ source: 'shop', kind: 'order', resource_id: id }, sources)).toBe(mode);
});
