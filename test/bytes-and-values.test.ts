import { once } from 'node:events';
import { request } from 'node:http';
import { brotliCompressSync, gzipSync } from 'node:zlib';
import { describe, expect, test, vi } from 'vitest';
import { hmac } from '../src/platform/signatures/hmac.ts';
import { until } from './support/client.ts';
import { SECRET } from './support/environment.ts';
import { envelope, permutations } from './support/events.ts';
import { useService } from './support/service.ts';

const LIMIT = 5 * 2 ** 20;
const service = useService({
  shop: { TYPE: 'envelope', SECRET: `${SECRET}\n`, SECRET_OLD: 'the-old-secret' },
  books: { TYPE: 'timestamped' },
});

const invoice = (id: unknown, more = {}) => envelope('invoice.paid', { id, ...more });
const rawOf = async (id: string) => (await service.api('GET', `/v1/events/shop/${id}/raw`)).bytes;

/** An event of exactly `size` bytes. */
function sized(size: number) {
  const event = invoice(`in_${size}`, { note: '' });
  const note = 'x'.repeat(size - JSON.stringify(event).length);
  return { ...event, resource: { ...event.resource, note } };
}

describe('the bytes are taken and kept as they were signed', () => {
  test.each([
    ['odd indentation', (json) => json.replaceAll(',', ' ,\n\t  ')],
    ['an escaped slash', (json) => json.replace('a/b', 'a\\/b')],
    ['a final CRLF', (json) => `${json}\r\n`],
    ['a byte order mark', (json) => `\ufeff${json}`],
  ])('%s', async (name, respell) => {
    const event = invoice(name, { note: 'a/b' });
    const body = Buffer.from(respell(JSON.stringify(event)));
    await service.play('shop', body);

    expect(await rawOf(event.event_id)).toEqual(body);
    expect((await service.get(`/v1/invoices/shop/${name}`)).metadata).toEqual({ note: 'a/b' });
  });

  test.each([undefined, 'text/plain; charset=latin1', 'application/x-www-form-urlencoded', ';;'])(
    'the content type %s',
    async (type) => {
      const { body, headers } = service.sign('shop', invoice('typed'));
      const typed = type ? { ...headers, 'content-type': type } : headers;
      expect((await service.post('shop', { body, headers: typed })).status).toBe(202);
    },
  );

  test('chunks that split an emoji', async () => {
    const event = invoice('emoji', { note: '📚' });
    const { body, headers } = service.sign('shop', event);
    const middle = body.indexOf('📚') + 2;

    const sending = request(`${service.url}/webhooks/shop`, { method: 'POST', headers });
    await new Promise((written) => sending.write(body.subarray(0, middle), written));
    const [response] = await once(sending.end(body.subarray(middle)), 'response');
    await service.settled();

    expect(response.resume().statusCode).toBe(202);
    expect(await rawOf(event.event_id)).toEqual(body);
    expect((await service.get('/v1/invoices/shop/emoji')).metadata.note).toBe('📚');
  });

  test.each([
    ['gzip', gzipSync],
    ['br', brotliCompressSync],
  ])('%s', async (coding, compress) => {
    const event = invoice(coding);
    const { body, headers } = service.sign('shop', event);
    const sent = { body: compress(body), headers: { ...headers, 'content-encoding': coding } };

    expect((await service.post('shop', sent)).status).toBe(202);
    expect(await rawOf(event.event_id)).toEqual(body);
  });
});

describe('the size of a body is limited', () => {
  test.each([400_000, LIMIT])('%i bytes are taken', async (size) => {
    await service.play('shop', sized(size));
    expect((await service.get(`/v1/invoices/shop/in_${size}`)).status).toBe('paid');
  });

  test('a byte more is refused, also when it is a small gzip', async () => {
    const { body, headers } = service.sign('shop', sized(LIMIT + 1));
    const zipped = { body: gzipSync(body), headers: { ...headers, 'content-encoding': 'gzip' } };

    for (const sent of [{ body, headers }, zipped]) {
      const answer = await service.post('shop', sent);
      expect([answer.status, answer.body.reason]).toEqual([413, 'too_large']);
    }
  });

  test('nesting is taken to 100 levels and ids to 255 characters', async () => {
    const nested = (depth) => JSON.parse('['.repeat(depth - 2) + ']'.repeat(depth - 2));
    const statusOf = async ({ event_id: id, resource: data }) =>
      (await service.send('books', { id, type: 'invoice.paid', data })).status;

    expect(await statusOf(invoice('deep', { note: nested(100) }))).toBe(200);
    expect(await statusOf(invoice('deep', { note: nested(101) }))).toBe(413);
    expect(await statusOf(invoice('i'.repeat(255)))).toBe(200);
    expect(await statusOf(invoice('i'.repeat(256)))).toBe(413);
  });
});

/** Sends a new event with the headers that `change` makes of its right signature. */
async function sendSigned(change, { secret = SECRET, age = 0 } = {}) {
  const event = invoice('signed');
  const { body, headers } = service.sign('shop', event);
  const time = String(service.clock.seconds() - age);
  const right = hmac(secret, `${time}.`, body);
  const all = { ...headers, 'x-webhook-timestamp': time, 'x-webhook-signature': `v1=${right}` };
  const answer = await service.post('shop', { body, headers: { ...all, ...change(right) } });
  const stored = await service.api('GET', `/v1/events/shop/${event.event_id}`);
  return { status: answer.status, reason: answer.body.reason, keyId: stored.body.key_id };
}
const signature = (...values) => ({ 'x-webhook-signature': values.map((v) => `v1=${v}`).join() });
const WRONG = 'ab'.repeat(32);

describe('a right signature is accepted', () => {
  test.each([
    ['first of three', (right) => signature(right, WRONG, WRONG)],
    ['in the middle', (right) => signature(WRONG, right, WRONG)],
    ['last of three', (right) => signature(WRONG, WRONG, right)],
    ['in upper case', (right) => signature(right.toUpperCase())],
  ])('%s, by a secret that was pasted with a newline', async (_name, change) => {
    expect(await sendSigned(change)).toEqual({ status: 202, reason: 'queued', keyId: 'default' });
  });

  test('by the old secret, whose id is recorded', async () => {
    expect((await sendSigned(() => ({}), { secret: 'the-old-secret' })).keyId).toBe('old');
  });

  test.each([290, -290])('%i s old', async (age) => {
    expect((await sendSigned(() => ({}), { age })).status).toBe(202);
  });
});

describe('a wrong signature or timestamp is refused and stores nothing', () => {
  test.each([
    ['no signature', () => ({ 'x-webhook-signature': '' }), 400, 'missing_header'],
    ['an empty one', () => signature(''), 401, 'invalid_signature'],
    ['a short one', (right) => signature(right.slice(1)), 401, 'invalid_signature'],
    ['a long one', (right) => signature(`${right}0`), 401, 'invalid_signature'],
    ['not hex', () => signature('zé'.repeat(32)), 401, 'invalid_signature'],
    ['a timestamp of abc', () => ({ 'x-webhook-timestamp': 'abc' }), 400, 'missing_header'],
    ['another event id', () => ({ 'x-webhook-id': 'evt_other' }), 400, 'schema_error'],
  ])('%s', async (_name, change, status, reason) => {
    expect(await sendSigned(change)).toEqual({ status, reason, keyId: undefined });
  });

  test.each([310, -310])('%i s old', async (age) => {
    const refused = { status: 400, reason: 'stale_timestamp', keyId: undefined };
    expect(await sendSigned(() => ({}), { age })).toEqual(refused);
  });
});

test('NUL and lone surrogates are stored, and never merge two ids', async () => {
  const odd = ['a\0', 'a\ud800', 'a\udfff', 'a\ufffd', 'a', 'a\ufdd00000'];
  for (const text of odd) {
    const data = { id: text, customer_id: 'odd', order_id: text, [text]: text };
    await service.play('books', { id: text, type: 'invoice.paid', data });
  }

  const { data } = await service.get('/v1/invoices?customer_id=odd');
  expect(data.map(({ metadata }) => metadata).reverse()).toEqual(odd.map((t) => ({ [t]: t })));
  for (const { id, last_event_id, order_id } of data) {
    await service.get(`/v1/invoices/books/${encodeURIComponent(id)}`);
    await service.get(`/v1/events/books/${encodeURIComponent(last_event_id)}`);
    await service.get(`/v1/orders/${encodeURIComponent(order_id)}`);
  }
  const keys = await service.sql(
    `SELECT json_object_keys(metadata) FROM tangguh.invoices WHERE customer_id = 'odd'`,
  );
  expect(keys).toHaveLength(odd.length);
});

describe('every digit is kept', () => {
  test('in ids and metadata that a double cannot tell apart', async () => {
    for (const id of ['9007199254740992', '9007199254740993']) {
      await service.play(
        'books',
        `{"id":${id},"type":"order.created","data":{"id":${id},"n":${id}}}`,
      );

      expect((await service.get(`/v1/events/books/${id}`)).receipts).toHaveLength(1);
      expect((await service.api('GET', `/v1/orders/${id}`)).text).toContain(`{"n":${id}}`);
    }
  });

  test.each([
    ['75000000000', 'IDR', '75000000000.00'],
    ['19.99', 'usd', '19.99'],
    ['"19.9"', 'USD', '19.90'],
    ['500', 'JPY', '500'],
    ['1.5', 'KWD', '1.500'],
    ['1.005', 'USD', '1.005'],
    ['1.5e3', 'USD', '1500.00'],
    ['12345678901234567890.12', 'USD', '12345678901234567890.12'],
  ])('%s %s is %s', async (amount, currency, shown) => {
    const event = JSON.stringify(invoice(shown, { amount: 'AMOUNT', currency }));
    await service.play('shop', event.replace('"AMOUNT"', amount));

    expect(await service.get(`/v1/invoices/shop/${shown}`)).toMatchObject({
      amount: shown,
      currency: currency.toUpperCase(),
    });
  });
});

test.each(['INV/2026/08 #1', '100%', 'a?b=c&d', 'pesanan-é📚', "x'; --"])(
  'the order %s is reached percent-encoded',
  async (id) => {
    const note = '<script>alert(1)</script>\n';
    await service.play('shop', envelope('order.created', { id, note }));

    const { body, headers } = await service.api('GET', `/v1/orders/${encodeURIComponent(id)}`);
    expect(body).toMatchObject({ id, metadata: { note } });
    expect(headers.get('x-content-type-options')).toBe('nosniff');
    expect((await service.get(`/v1/orders?id=${encodeURIComponent(id)}`)).data).toEqual([body]);
  },
);

test('times sort by instant, however they are written and wherever the service runs', async () => {
  vi.stubEnv('TZ', 'America/New_York');
  const [{ name }] = await service.sql('SELECT current_database() AS name');
  await service.sql(`ALTER DATABASE ${name} SET timezone = 'America/New_York'`);
  await service.restart();

  const steps = [
    ['canceled', '2025-11-02T12:30:00+07:00'],
    ['past_due', '2025-11-02T05:30:00.000001Z'],
    ['active', '2025-11-02T00:30:00.000002-05:00'],
  ];
  for (const [run, order] of permutations(steps).entries()) {
    const id = `sub_${run}`;
    const events = order.map(([status, updated_at]) =>
      envelope('subscription.updated', { id, status, updated_at }),
    );
    await service.play('shop', ...events);

    expect(await service.get(`/v1/subscriptions/shop/${id}`)).toMatchObject({
      status: 'active',
      updated_at: '2025-11-02T05:30:00.000002Z',
      ambiguous: false,
    });
  }

  const same = ['2025-11-02T05:30:00Z', '2025-11-02T12:30:00+07:00', '2025-11-02T05:30:00.000000Z'];
  const events = [...same, 1762061400].map((time) => invoice('same', { updated_at: time }));
  await service.play('shop', ...events);
  await until(async () => {
    const { data } = await service.get('/v1/events?resource_id=same');
    expect(data.map(({ status }) => status)).toEqual([...Array(3).fill('unchanged'), 'applied']);
  });
});
