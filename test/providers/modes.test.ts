import { expect, test } from 'vitest';
import { readSources } from '../../src/ingestion/sources/read-sources.ts';
import { environmentOf } from '../support/environment.ts';

const besideASandbox = (other: Record<string, string>) =>
  readSources(environmentOf({ other, sandbox: { TYPE: 'xendit', MODE: 'test' } }));

test.each<Record<string, string>>([
  ...['stripe', 'midtrans', 'xendit', 'paddle', 'shopify'].map((TYPE) => ({ TYPE })),
  { TYPE: 'custom', MODULE: 'examples/custom-provider/kasir.mjs' },
  { TYPE: 'timestamped', MODE: 'live' },
])('a test source cannot share its ORDER_PREFIX with the live source %j', async (live) => {
  await expect(besideASandbox(live)).rejects.toThrow('SOURCES__SANDBOX__ORDER_PREFIX');
  expect((await besideASandbox({ ...live, ORDER_PREFIX: 'live-' })).size).toBe(2);
});

test("a test source can pay the orders of a shop's own source", async () => {
  expect((await besideASandbox({ TYPE: 'envelope' })).size).toBe(2);
});
