// Makes up this month's money, and runs the report on it.
import { readFileSync } from 'node:fs';
import { PGlite } from '@electric-sql/pglite';
import { startTangguh } from '../start-tangguh.mjs';

const zone = 'Asia/Jakarta';
const month = Temporal.Now.plainDateISO(zone).toPlainYearMonth().toString();

await using tangguh = await startTangguh();
const { orders } = tangguh.admin;
await tangguh.send('payment_intent.succeeded --order 1 --amount 100 --currency USD');
await tangguh.send('refund.created --order 1 --amount 15 --currency USD');
await tangguh.send('payment_intent.succeeded --order 2 --amount 40 --currency USD');
await tangguh.send('charge.dispute.closed --order 2 --amount 40 --currency USD --status lost');
await orders.waitFor('2', ({ attention }) => attention.includes('reversed'));

// The second transfer is an old one, so it is not in the report.
const transfer = { amount: '250000', currency: 'IDR', method: 'bank_transfer' };
await orders.recordPayment('3', transfer, { idempotency_key: 'transfer-1' });
await orders.recordPayment(
  '4',
  { ...transfer, paid_at: '2025-01-15' },
  { idempotency_key: 'transfer-2' },
);

// Only one process can open the embedded database. On a server, run the report with psql at any time.
await tangguh.stop();
await using database = await PGlite.create(tangguh.databaseFolder);
const report = readFileSync(new URL('report.sql', import.meta.url), 'utf8');
const { rows } = await database.query(
  report.replaceAll(":'month'", '$1').replaceAll(":'zone'", '$2'),
  [month, zone],
);
console.log(`\n${month} in ${zone}`);
console.table(rows);
