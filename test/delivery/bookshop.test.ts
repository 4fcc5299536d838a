import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';

test('the bookshop takes one copy and sends one receipt', async () => {
  const { stdout } = await promisify(execFile)(process.execPath, ['examples/bookshop/run.mjs']);

  expect(stdout).toMatch(
    /Stock: 12\..*"queued".*"duplicate".*ECONNREFUSED.*is paid.*handled before/s,
  );
  expect(stdout).toMatch(/Stock: 11\. Receipts sent: 1\.\n$/);
});
