import { execFile } from 'node:child_process';
import { expect, test } from 'vitest';
import { MockServer, useMock } from '../support/providers/mock-server.ts';
import { becomes } from '../support/providers/shortcuts.ts';
import { useService } from '../support/service.ts';

const MODULE = 'test/support/providers/typed-provider.ts';

const api = await useMock(
  new MockServer({
    authorization: 'Token k',
    error: (status) => [status, {}],
    answer: ([, id]) => [200, { id, status: 'succeeded', version: 2 }],
  }).listen(),
);
const shop = useService({ own: { TYPE: 'custom', MODULE, API_URL: api.url, API_KEY: 'k' } });

test('a custom provider gets lookups through the interface of the built-in ones', async () => {
  await shop.play('own', { id: 'p1' });
  await becomes(shop, 'payments/own/p1', { status: 'succeeded' });
});

test("the package's exported types check a provider", async () => {
  const flags = '--ignoreConfig --noEmit --strict --skipLibCheck --module nodenext --types node';
  const args = ['node_modules/typescript/bin/tsc', ...flags.split(' '), MODULE];
  const result = await new Promise((resolve) =>
    execFile(process.execPath, args, (error, stdout) => resolve({ failed: !!error, stdout })),
  );
  expect(result).toEqual({ failed: false, stdout: '' });
});
