import { strictEqual } from 'node:assert';
import { setTimeout as sleep } from 'node:timers/promises';
import { sum } from '../../dist/src/platform/values/decimal.js';
import { queryOnce } from '../../test/support/postgres.ts';
import { millisecondsOf, printGrowth, type Read, secondPages, timeInTurns } from '../rig/reads.ts';
import { printTable, ratio } from '../rig/report.ts';
import type { Rig } from '../rig/rig.ts';
import type { Server } from '../rig/server.ts';

const SMALL_SIZE = 1000;
const FILL_STEP = 50_000;

/**
 * Stores the movements from $1 up to $2, of $3 that fill 29 days of June evenly. Reads cannot tell who wrote
 * a row, and the trigger that keeps the sums runs as it does for the projector. Three sources, four
 * currencies and four types are mixed throughout. Only the oldest rows match the rare filters.
 */
const FILL = `
  INSERT INTO tangguh.movement_rows (occurred_at, id, event_seq, type, mode, source, currency,
    order_id, payment_id, invoice_id, customer_id, amount)
  SELECT timestamptz '2026-06-01Z' + interval '29 days' * n / $3::int, gen_random_uuid(), n + 1, type,
    CASE WHEN old THEN 'test' ELSE 'live' END,
    CASE WHEN old THEN 'old' ELSE ('{shop,bank,wallet}'::text[])[n % 3 + 1] END,
    CASE WHEN old THEN 'CHF' ELSE ('{USD,IDR,EUR,SGD}'::text[])[n / 3 % 4 + 1] END,
    CASE WHEN n < ${SMALL_SIZE} OR n < $3::int / 10 THEN 'large' ELSE n::text END, 'pay_' || n, 'inv_' || n,
    CASE WHEN old THEN 'old' ELSE n::text END,
    round((n % 9973 + 1) / 100.0, 2) * CASE WHEN type IN ('refund', 'chargeback') THEN -1 ELSE 1 END
  FROM generate_series($1::int, $2::int - 1) n,
    LATERAL (SELECT n < ${SMALL_SIZE} AND n % 5 = 0 AS old) age,
    LATERAL (SELECT CASE WHEN old THEN 'refund_reversal' WHEN n % 11 = 0 THEN 'refund'
      WHEN n % 13 = 0 THEN 'credit' WHEN n % 101 = 0 THEN 'chargeback' ELSE 'payment' END AS type) sort`;

const FILTERS = `source=old source=shop mode=test mode=live type=refund_reversal type=refund type=payment
  currency=CHF currency=USD source=shop&currency=CHF order_id=large payment_id=pay_7 invoice_id=inv_7
  customer_id=old occurred_after=2026-06-01 occurred_before=2026-06-02`;
const LISTS = ['', ...FILTERS.split(/\s+/)].map((filter) => `/v1/movements?${filter}`);

const JUNE = '/v1/totals?from=2026-06-01&to=2026-07-01&mode=all';
const TOTALS = [
  'by=month',
  'by=day',
  'by=month&time_zone=Asia/Jakarta',
  'by=day&time_zone=Asia/Jakarta',
  'by=day&time_zone=Asia/Kathmandu',
  'by=day&time_zone=Asia/Kathmandu&format=csv',
];

interface Filled {
  server: Server;
  url: string;
  /** Each list's first page, and a page among the oldest movements. */
  paths: string[];
}

/** Starts a server whose database has the oldest `size` of `many` movements. */
async function filled(rig: Rig, size: number, many: number): Promise<Filled> {
  const url = await rig.database();
  const server = await rig.tangguh({}, { DATABASE_URL: url });
  await queryOnce(url, FILL, [0, SMALL_SIZE, many]);
  const paths = [...LISTS, ...(await secondPages(server, LISTS))];
  for (let at = SMALL_SIZE; at < size; at += FILL_STEP) {
    await queryOnce(url, FILL, [at, Math.min(size, at + FILL_STEP), many]);
  }
  const pending = 'SELECT FROM tangguh.pending_sums LIMIT 1';
  while ((await queryOnce(url, pending)).length > 0) await sleep(500);
  return { server, url, paths };
}

async function compareLists(small: Filled, large: Filled, many: number): Promise<void> {
  const times = await timeInTurns(
    [small, large].flatMap(({ server, paths }) => paths.map((path): Read => [server, path])),
  );
  const { paths } = small;
  printGrowth(
    'Lists of movements',
    paths,
    { rows: SMALL_SIZE, milliseconds: times.slice(0, paths.length) },
    { rows: many, milliseconds: times.slice(paths.length) },
  );
}

async function compareTotals({ server, url }: Filled, many: number): Promise<void> {
  const { data } = await server.call<{ data: { net: string }[] }>('GET', JUNE);
  const net = `SELECT trim_scale(sum(amount)) AS net FROM tangguh.movements WHERE type <> 'credit'`;
  strictEqual(sum(data.map((row) => row.net)), (await queryOnce(url, net))[0]?.net);

  const calls = ['/v1/movements', ...TOTALS.map((query) => `${JUNE}&${query}`)];
  const times = await millisecondsOf(server, calls);
  printTable(
    `A month's totals over ${many} movements, of 3 sources in 4 currencies. Target: at most 20×.`,
    ['one page of movements', ...TOTALS].map((call, index) => ({
      call,
      ms: times[index],
      'of one page': ratio(times[index] ?? NaN, times[0] ?? NaN),
    })),
  );
}

/** Times each filter of the list at two sizes, and then a month's totals against one page. */
export async function manyMovements(rig: Rig): Promise<void> {
  const many = Math.max(2 * SMALL_SIZE, rig.sized(1_000_000));
  const [small, large] = [await filled(rig, SMALL_SIZE, many), await filled(rig, many, many)];
  await compareLists(small, large, many);
  await compareTotals(large, many);
  for (const { server, url } of [small, large]) {
    await server.stop();
    await rig.drop(url);
  }
}
