import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { ADMIN_TOKEN } from './support/environment.ts';
import { becomes } from './support/providers/shortcuts.ts';
import { useService } from './support/service.ts';
import { paid } from './writes/calls.ts';

const service = useService({ shop: { TYPE: 'envelope' } });
const node = async (args: string[], env = process.env) =>
  (await promisify(execFile)(process.execPath, args, { env })).stdout;

test('the bookshop ships each paid order once, with at most 30 lines of Tangguh code', async () => {
  const stdout = await node(['examples/bookshop/run.mjs']);

  expect(stdout).toContain('GET /orders/1001/thanks → Thank you, it is paid');
  expect(stdout.match(/shipped order \d+/g)).toEqual(['shipped order 1001', 'shipped order 1003']);
  expect(stdout).toMatch(/Order 1002 is flagged paid_but_canceled\. Stock: 10\.\n$/);
  expect(
    readFileSync('examples/bookshop/payments.mjs', 'utf8').trim().split('\n').length,
  ).toBeLessThanOrEqual(30);
});

test('the subscription app follows a trial, an upgrade and a cancellation', async () => {
  expect((await node(['examples/subscriptions/run.mjs'])).match(/may.*seats/g)).toEqual([
    'may not export, and has 0 seats',
    'may not export, and has 2 seats',
    'may export, and has 5 seats',
    'may not export, and has 0 seats',
  ]);
});

test("the month-end report has this month's money", async () => {
  const rows = (await node(['examples/month-end/run.mjs'])).matchAll(/│ \d +│(.*)│/g);
  expect(Array.from(rows, ([, cells]) => cells!.match(/[\w.]+/g)!.join(' '))).toEqual([
    '_api IDR 250000.00 0 0 0 250000.00',
    'stripe USD 140.00 15.00 40.00 0 85.00',
  ]);
});

test("the README's shop waits until its order is paid", async () => {
  const code = /```js\n(.*?)```/s.exec(readFileSync('README.md', 'utf8'))![1]!;
  const here = code
    .replace("'tangguh-client'", "'#tangguh-client'")
    .replace('http://127.0.0.1:3000', service.url);
  const running = node(['--input-type=module', '--eval', here], { ADMIN_TOKEN });

  await becomes(service, 'orders/1001', { amount: '19.99', fulfillable: false });
  await service.send('shop', paid('p', '1001', 19.99));
  expect(await running).toBe('Ship order 1001\n');
});
