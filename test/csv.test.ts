import { once } from 'node:events';
import { get } from 'node:http';
import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import { importEvents } from './support/commands.ts';
import { ADMIN_TOKEN, READ_TOKEN } from './support/environment.ts';
import { envelope } from './support/events.ts';
import { insertMovements } from './support/movements.ts';
import { useService } from './support/service.ts';

const service = useService({ shop: { TYPE: 'envelope' }, bulk: { TYPE: 'envelope' } });

async function csv(path) {
  const answer = await service.api('GET', `${path}&format=csv`, undefined, READ_TOKEN);
  return { ...answer, rows: parse(answer.bytes, { bom: true, columns: true }) };
}

test('a row has the fields of the JSON, in a file that Excel reads as UTF-8', async () => {
  const order = { id: 1001, customer_id: 'Dewi, "Ñ"\n☕', amount: 10, currency: 'USD', gift: true };
  const payment = { id: 'pay_1', order_id: 1001, amount: 12.5 };
  await service.play(
    'shop',
    envelope('order.created', order),
    envelope('payment.succeeded', payment),
  );

  const { rows, text, headers } = await csv('/v1/orders?id=1001');
  expect(text).toMatch(/^\ufeffid,status,.*,revision\r\n1001,open,/);
  expect(headers.get('content-type')).toBe('text/csv; charset=utf-8');
  expect(headers.get('content-disposition')).toMatch(/^attachment; filename="?orders.csv/);
  expect(Object.keys(rows[0])).toEqual(Object.keys(await service.get('/v1/orders/1001')));
  expect(rows).toMatchObject([
    {
      customer_id: order.customer_id,
      amount_paid: '12.50',
      attention: 'overpaid',
      updated_at: '2025-08-20T10:00:00Z',
      provider_status: '',
      fulfillable: 'true',
      ambiguous: 'false',
      metadata: '{"gift":true}',
    },
  ]);
  expect((await csv('/v1/orders?id=none')).text).toMatch(/^\ufeffid,.*revision\r\n$/);
});

test('text that a spreadsheet would run, round or take for a date stays text', async () => {
  const guarded = ['=1+1', ' +1', '-2', '@SUM(A1)', '\tx', "'a", '9007199254740993', '007'];
  guarded.push('1e5', '1.10', '3-4', '2026/08/01', 'MAR1', '1-Jan', '12:30', 'TRUE', '50%');
  const plain = ['1002', 'inv_1', 'INV/2026/08 #1', 'a=b', 'march', '8f14e45f-ceea'];
  const invoices = [...guarded, ...plain].map((id) => envelope('invoice.paid', { id }));
  await importEvents(service, 'shop', invoices);

  const { rows } = await csv('/v1/invoices?source=shop');
  const expected = [...guarded.map((id) => `'${id}`), ...plain];
  expect(rows.map(({ id }) => id).sort()).toEqual(expected.sort());
});

test('negative amounts stay numbers in movements and totals, and ids stay text', async () => {
  const payment = { id: '-2', order_id: '=1+1', amount: 0.5, currency: 'EUR' };
  await service.play(
    'shop',
    envelope('payment.succeeded', payment),
    envelope('payment.refunded', payment, 86_400),
  );

  const movements = await csv('/v1/movements?currency=EUR&limit=1');
  const { data } = await service.get('/v1/movements?currency=EUR');
  expect(Object.keys(movements.rows[0])).toEqual(Object.keys(data[0]));
  expect(movements.headers.get('content-disposition')).toMatch(/movements.csv/);
  expect(movements.rows).toMatchObject([
    { type: 'refund', amount: '-0.50', payment_id: "'-2", order_id: "'=1+1", invoice_id: '' },
    { type: 'payment', amount: '0.50' },
  ]);

  const header = '\ufeffperiod,source,currency,payments,refunds,chargebacks,credits,net\r\n';
  expect((await csv('/v1/totals?currency=EUR&from=2025-08-21')).text).toBe(
    `${header}2025-08-21,shop,EUR,0.00,0.50,0.00,0.00,-0.50\r\n`,
  );
  expect((await csv('/v1/totals?currency=JPY')).text).toBe(header);
});

test('every movement is exported once', async () => {
  const movement = { source: 'many', occurred_at: '2025-01-01T00:00:00Z' };
  await insertMovements(service, Array(1100).fill(movement));
  const { rows } = await csv('/v1/movements?source=many');
  expect([rows.length, new Set(rows.map(({ id }) => id)).size]).toEqual([1100, 1100]);
});

test('a cell is no longer than Excel can hold', async () => {
  await service.play('shop', envelope('order.created', { id: 'long', note: 'x'.repeat(40_000) }));
  expect((await csv('/v1/orders?id=long')).rows[0].metadata).toMatch(/^.{32766}…$/);
});

test('every match is exported once, and an export that fails does not look whole', async () => {
  const note = 'x'.repeat(12_000);
  for (let start = 0; start < 1200; start += 100) {
    const ids = Array.from({ length: 100 }, (_, n) => `s${start + n}`);
    await importEvents(
      service,
      'bulk',
      ids.map((id) => envelope('subscription.active', { id, note })),
    );
  }
  const { rows } = await csv('/v1/subscriptions?limit=1&changed_after=2020-01-01');
  expect([rows.length, new Set(rows.map(({ id }) => id)).size]).toEqual([1200, 1200]);

  // Nothing is read until the table is gone, so the export waits with pages still to come.
  const headers = { authorization: `Bearer ${ADMIN_TOKEN}` };
  const url = `${service.url}/v1/subscriptions?format=csv`;
  const [response] = await once(get(url, { headers }), 'response');
  await service.sql('ALTER TABLE tangguh.resources RENAME TO away');
  await expect(response.toArray()).rejects.toThrow('aborted');
  expect((await service.api('GET', '/v1/subscriptions?format=csv')).body).toMatchObject({
    ok: false,
  });
});
