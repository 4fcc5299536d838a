import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';

test('the bookshop takes one copy and sends one receipt, and none for a canceled order', async () => {
  const { stdout } = await promisify(execFile)(process.execPath, ['examples/bookshop/run.mjs']);

  expect(stdout).toMatch(
    /Stock: 12\..*"queued".*"duplicate".*ECONNREFUSED.*1001 can be shipped.*handled before.*1002.*paid_but_canceled/s,
  );
  expect(stdout).toMatch(/Stock: 11\. Receipts sent: 1\.\n$/);
});
