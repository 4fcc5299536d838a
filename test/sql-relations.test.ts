import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { Database } from '../src/platform/database/database.ts';
import { at, envelope } from './support/events.ts';
import { insertMovements } from './support/movements.ts';
import { useService } from './support/service.ts';

const service = useService({ shop: { TYPE: 'envelope' } });

const RELATIONS = ['invoices', 'movements', 'orders', 'payments', 'subscriptions'];
/** Roles belong to the whole server, which other runs may share. */
const role = `reports_${randomBytes(4).toString('hex')}`;
const manual = readFileSync(new URL('../docs/api.md', import.meta.url), 'utf8');
const [grant, report] = [...manual.matchAll(/```sql\n(.*?)```/gs)].map(([, sql]) => sql);

const asReader = (text) =>
  service.server.app.get(Database).transaction(async (sql) => {
    await sql.query(`SET LOCAL ROLE ${role}`);
    return sql.query(text);
  });

beforeAll(async () => {
  await service.sql(`CREATE ROLE ${role}; GRANT ${role} TO CURRENT_USER`);
  await service.sql(grant.replaceAll('reports', role));
  const resource = { id: 'one', order_id: 'one', amount: '19.9', currency: 'USD', note: 'é' };
  const types = ['invoice.paid', 'order.shipped', 'payment.succeeded', 'subscription.active'];
  await service.play('shop', ...types.map((type) => envelope(type, resource)));
});
afterAll(() => service.sql(`DROP OWNED BY ${role}; DROP ROLE ${role}`));

test.each(RELATIONS)("with the manual's grant, %s has what the API shows", async (name) => {
  const { data } = await service.get(`/v1/${name}`);
  expect(data).toHaveLength(1);
  expect(await asReader(`SELECT * FROM tangguh.${name}`)).toEqual(data);
});

test("the manual's report counts each sum once, in its own month, and leaves out credits and test money", async () => {
  const payment = { id: 'two', order_id: 'two', amount: 100, currency: 'USD' };
  await service.play(
    'shop',
    envelope('payment.succeeded', payment),
    // This is the first of September in Jakarta.
    envelope('payment.updated', { ...payment, amount_refunded: 30 }, 11.5 * 86_400),
  );
  await insertMovements(service, [
    { occurred_at: at(0), type: 'credit' },
    { occurred_at: at(0), mode: 'test' },
  ]);

  const rows = await asReader(report);
  expect(rows).toEqual([
    { month: '2025-08', source: 'shop', currency: 'USD', net: '119.90' },
    { month: '2025-09', source: 'shop', currency: 'USD', net: '-30.00' },
  ]);
  const { data } = await service.get('/v1/totals?by=month&time_zone=Asia/Jakarta&mode=live');
  expect(data).toMatchObject(rows.map(({ month, ...row }) => ({ period: month, ...row })));
});

test('the grant gives nothing else', async () => {
  const allowed = await service.sql(
    `SELECT relname, privilege FROM pg_class,
       unnest('{SELECT,INSERT,UPDATE,DELETE,TRUNCATE}'::text[]) privilege
     WHERE relnamespace = 'tangguh'::regnamespace AND relkind IN ('r', 'v')
       AND has_table_privilege($1, oid, privilege) ORDER BY 1`,
    [role],
  );
  expect(allowed).toEqual(RELATIONS.map((relname) => ({ relname, privilege: 'SELECT' })));

  const runAsOwner = await service.sql(
    `SELECT proname FROM pg_proc WHERE pronamespace = 'tangguh'::regnamespace AND prosecdef
       AND has_function_privilege($1, oid, 'EXECUTE')`,
    [role],
  );
  expect(runAsOwner).toEqual([]);
});
