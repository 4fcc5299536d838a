import pg from 'pg';
import { describe, expect, onTestFinished, test } from 'vitest';
import { deliveriesOf, drained, subscribe } from './delivery/receiver.ts';
import { until } from './support/client.ts';
import { describeOnServer } from './support/database.ts';
import { erase, tablesWith } from './support/erasure.ts';
import { useReplica, useService } from './support/service.ts';
import { answered, ok, paid, usd, writesOf } from './writes/calls.ts';

const service = useService({ shop: { TYPE: 'envelope' } });
const newKey = (role: string, name = role) =>
  answered(201, service.api('POST', '/v1/keys', { name, role }));
const statusWith = async (token: string, on = service) =>
  (await on.api('GET', '/v1/orders', undefined, token)).status;

test('a token is shown once, is stored nowhere, and ends with its key', async () => {
  const { token, ...key } = await newKey('Read', ' reports ');
  expect(key).toMatchObject({ name: 'reports', role: 'read', last_used_at: null });
  expect((await service.get('/v1/keys')).data).toEqual([key]);

  expect(await statusWith(token)).toBe(200);
  await until(async () =>
    expect((await service.get('/v1/keys')).data[0].last_used_at).not.toBeNull(),
  );
  expect(service.logs).toContainEqual(
    expect.objectContaining({ key: 'reports', route: '/v1/orders' }),
  );
  expect(await tablesWith(service, token.slice(4))).toEqual([]);
  expect(JSON.stringify(service.logs)).not.toContain(token.slice(4));

  await answered(204, service.api('DELETE', `/v1/keys/${key.id}`));
  expect(await statusWith(token)).toBe(401);
  await answered(404, service.api('DELETE', `/v1/keys/${key.id}`));
});

test.each([
  [{ role: 'read' }, 'name'],
  [{ role: 'read', name: 'admin_token' }, 'name'],
  [{ role: 'read', name: 'two\nlines' }, 'name'],
  [{ role: 'owner', name: 'a' }, 'role'],
])('%j gets a 400 that names %s', async (body, field) => {
  expect((await answered(400, service.api('POST', '/v1/keys', body))).details).toMatch(
    new RegExp(`^${field} `),
  );
});

test("an app may publish only what cannot be taken for Tangguh's own", async () => {
  const { token } = await newKey('app');
  const status = async (event_type: string, event_id?: string, as = token) =>
    (await service.api('POST', '/v1/messages', { event_type, event_id, resource: {} }, as)).status;
  for (const type of [
    'order.fulfillable',
    'Order.PAID',
    'payment.removed',
    'subscription.active',
    'endpoint.test',
  ]) {
    expect(await status(type), type).toBe(403);
  }
  for (const id of ['order.fulfillable:1001', 'payment.succeeded:stripe:pi_1', 'msg_1', 'MSG_1']) {
    expect(await status('parcel.sent', id), id).toBe(403);
  }
  expect(await status('order.packed', 'order.packed:1001')).toBe(202);
  expect(await status('order.paid', 'msg_1', (await newKey('admin')).token)).toBe(202);
});

test('each caller can learn its own name and role', async () => {
  const own = (token?: string) => ok(service.api('GET', '/v1/keys/self', undefined, token));
  const { token, id } = await newKey('app', 'bookshop');
  expect(await own(token)).toEqual({ id, name: 'bookshop', role: 'app' });
  expect(await own()).toEqual({ id: null, name: 'ADMIN_TOKEN', role: 'admin' });
});

test("support sees only the origin of an endpoint's URL, whose other parts may hold a token", async () => {
  const receiver = await subscribe(service, { event_types: ['parcel.lost'] });
  const { origin, host } = new URL(receiver.url);
  const url = `http://hush1:hush2@${host}/hush3?code=hush4`;
  await service.api('POST', '/v1/messages', { event_type: 'parcel.lost', resource: {} });
  await drained(service, receiver);
  const [{ id, endpoint_id }] = await deliveriesOf(service, receiver);
  await ok(service.api('PATCH', `/v1/endpoints/${endpoint_id}`, { url }));
  const { token } = await newKey('support');

  for (const [method, path] of [
    ['GET', `?endpoint_id=${endpoint_id}`],
    ['GET', `/${id}`],
    ['POST', `/${id}/retry`],
  ]) {
    const { body, text } = await service.api(method, `/v1/deliveries${path}`, undefined, token);
    expect(text).not.toContain('hush');
    expect(body.data?.[0] ?? body).toMatchObject({ id, url: origin });
  }
  expect((await service.get(`/v1/deliveries/${id}`)).url).toBe(
    `http://***@${host}/hush3?code=hush4`,
  );

  // A deleted endpoint is like this until its deliveries are purged.
  await drained(service, receiver);
  await service.sql(`UPDATE tangguh.endpoints SET url = '' WHERE id = $1`, [endpoint_id]);
  expect((await ok(service.api('GET', `/v1/deliveries/${id}`, undefined, token))).url).toBe('');
});

test('a replay of one event is not widened by a blank id or a filter', async () => {
  const event = paid('one', 'one', 1);
  await service.play('shop', event);
  const { token } = await newKey('support');
  const replay = (path: string, body?: object) =>
    service.api('POST', `/v1/events/${path}`, body, token);
  await answered(404, replay('shop/%20/replay'));
  await answered(400, replay(`shop/${event.event_id}/replay`, { status: 'applied' }));
  await answered(403, replay('replay', { event_id: event.event_id }));
});

describe('the audit trail', () => {
  const trailOf = async (key: string) =>
    (await service.get(`/v1/audit?key=${key}`)).data
      .map(({ action, target, note }) => [action, target, note])
      .reverse();

  test('has each write and each read of a raw body, and nothing that was refused', async () => {
    const receiver = await subscribe(service, { event_types: ['raw.*', 'order.paid'] });
    const event = paid('p', 'a', 12);
    await service.play('shop', event);
    await drained(service, receiver);
    const { token, id } = await newKey('support', 'sari');
    const call = (method: string, path: string, body?: object) =>
      service.api(method, `/v1/${path}`, body, token);

    const put = await call('PUT', 'orders/a', usd(10));
    await ok(
      call('POST', 'orders/a/resolve', { attention: ['overpaid'], note: 'A tip from Tia Marker' }),
    );
    await ok(call('GET', `events/shop/${event.event_id}`));
    await ok(call('GET', `events/SHOP/${event.event_id}/raw`));
    await ok(call('POST', `events/shop/${event.event_id}/replay`));
    const deliveries = await deliveriesOf(service, receiver);
    for (const delivery of deliveries) await ok(call('GET', `deliveries/${delivery.id}`));
    await answered(400, call('PUT', 'orders/a', { amount: -1 }));
    await answered(400, call('POST', `events/shop/${event.event_id}/replay`, { notify: 'maybe' }));
    await answered(404, call('GET', 'events/shop/none/raw'));
    await answered(403, call('POST', 'rebuild'));

    const raw = deliveries.find(({ event_type }) => event_type.startsWith('raw.'));
    expect(await trailOf('sari')).toEqual([
      ['PUT /v1/orders/{id}', 'orders/a', null],
      ['POST /v1/orders/{id}/resolve', 'orders/a', 'A tip from Tia Marker'],
      ['GET /v1/events/{source}/{event_id}/raw', `events/shop/${event.event_id}`, null],
      ['POST /v1/events/{source}/{event_id}/replay', `events/shop/${event.event_id}`, null],
      ['GET /v1/deliveries/{id}', `deliveries/${raw.id}`, null],
    ]);
    expect((await service.get('/v1/audit?target=orders/a')).data[1]).toMatchObject({
      key: 'sari',
      key_id: id,
      request_id: put.headers.get('x-request-id'),
    });
    expect((await trailOf('ADMIN_TOKEN')).at(-1)).toEqual(['POST /v1/keys', `keys/${id}`, null]);
    expect(await service.get(`/v1/events/_api/${put.body.last_event_id}`)).toMatchObject({
      key_id: 'sari',
    });
  });

  test('loses the notes that an erasure covers, and no other', async () => {
    await service.play('shop', paid('q', 'b', 12));
    await ok(service.api('PATCH', '/v1/payments/shop/q', { order_id: 'c', note: 'A typo' }));
    await erase(service, { order_id: 'a' });
    expect(await tablesWith(service, 'Tia Marker')).toEqual([]);
    expect(await trailOf('sari')).toHaveLength(5);
    expect((await service.get('/v1/audit?target=payments/shop/q')).data).toMatchObject([
      { note: 'A typo' },
    ]);
  });

  test.each(['order_id', 'customer_id'])(
    'loses every sort of note to an erasure by %s',
    async (by) => {
      const id = `noted-${by}`;
      const noted = { note: `Said by ${id} Marker` };
      const writes = writesOf(service);
      const event = paid(id, `${id}-typo`, 5);
      await service.play('shop', event);
      await ok(writes.put(id, { ...usd(10), customer_id: id }));
      await answered(201, writes.pay(id, { amount: 10, ...noted }));
      await answered(201, writes.refund(id, { amount: 1, ...noted }));
      await ok(service.api('PATCH', `/v1/payments/shop/${id}`, { order_id: id, ...noted }));
      await ok(writes.void('shop', event.event_id, noted));
      await ok(writes.restore('shop', event.event_id, noted));
      const { body } = await writes.pay(id, { amount: 2, ...noted });
      await ok(writes.void('_api', body.last_event_id, noted));
      const { data } = await service.get('/v1/audit');
      expect(data.filter(({ note }) => note === noted.note)).toHaveLength(7);

      await erase(service, { [by]: id });
      expect(await tablesWith(service, noted.note)).toEqual([]);
    },
  );

  test('tells two keys of one name apart, and is filtered by action', async () => {
    const [old, next] = [await newKey('app', 'twin'), await newKey('app', 'twin')];
    await ok(service.api('PUT', '/v1/orders/old', usd(1), old.token));
    await ok(service.api('PUT', '/v1/orders/next', usd(1), next.token));
    const targets = async (filter: string) =>
      (await service.get(`/v1/audit?${filter}`)).data.map(({ target }) => target);
    expect(await targets('key=twin')).toEqual(['orders/next', 'orders/old']);
    expect(await targets(`key_id=${old.id}`)).toEqual(['orders/old']);
    expect(await targets('action=POST /v1/keys&limit=2')).toEqual([
      `keys/${next.id}`,
      `keys/${old.id}`,
    ]);
  });
});

describeOnServer('on two replicas', () => {
  const other = useReplica(service);

  async function lock(table: string) {
    const client = new pg.Client(service.environment.DATABASE_URL);
    await client.connect();
    onTestFinished(() => client.end());
    await client.query(`BEGIN; LOCK tangguh.${table}`);
  }

  test('a key works at once on the other, among made-up tokens too, and ends there within five seconds', async () => {
    const madeUp = Array.from({ length: 200 }, (_, n) =>
      statusWith(`tgk_${String(n).padStart(43, 'x')}`, other),
    );
    const { token, id } = await newKey('read');
    expect(await statusWith(token, other)).toBe(200);
    expect(new Set(await Promise.all(madeUp))).toEqual(new Set([401]));

    await answered(204, service.api('DELETE', `/v1/keys/${id}`));
    service.clock.advance(5000);
    expect(await statusWith(token, other)).toBe(401);
  });

  test('a key that cannot be checked is not trusted, while ADMIN_TOKEN still is', async () => {
    const { token } = await newKey('read');
    expect(await statusWith(token, other)).toBe(200);
    await lock('keys');
    service.clock.advance(5000);
    expect(await statusWith(token, other)).toBe(503);
    await other.get('/v1/orders');
  });

  test('what cannot be recorded is neither done nor shown', async () => {
    const event = paid('r', 'd', 1);
    await service.play('shop', event);
    await lock('audit');
    const answers = await Promise.all([
      other.api('PUT', '/v1/orders/unrecorded', {}),
      other.api('POST', '/v1/keys', { name: 'unrecorded', role: 'admin' }),
      other.api('GET', `/v1/events/shop/${event.event_id}/raw`),
    ]);
    expect(answers.map(({ status }) => status)).toEqual([503, 503, 503]);
    await answered(404, other.api('GET', '/v1/orders/unrecorded'));
    expect(JSON.stringify(await other.get('/v1/keys'))).not.toContain('unrecorded');
  });
});
