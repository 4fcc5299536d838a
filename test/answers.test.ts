import { describe, expect, test } from 'vitest';
import { ADMIN_TOKEN, SECRET } from './support/environment.ts';
import { envelope } from './support/events.ts';
import { useService } from './support/service.ts';

const service = useService({
  shop: { TYPE: 'envelope' },
  books: { TYPE: 'timestamped' },
  gateway: { TYPE: 'signed-body' },
});

const stored = async () => (await service.get('/v1/events?limit=200')).data.length;
const eventOf = ({ event_id }) => service.get(`/v1/events/shop/${event_id}`);

describe('a refused request names its cause and changes nothing', () => {
  const order = { id: 'e1', type: 'order.created', data: { id: 1 } };
  const { occurred_at: _, ...undated } = envelope('order.created', { id: 1 });

  test.each([
    ['books', '{"id":', 'invalid_json', 'not valid JSON'],
    ['books', '', 'invalid_json', 'not valid JSON'],
    ['books', '[]', 'schema_error', 'object'],
    ['books', { ...order, id: undefined }, 'schema_error', 'id'],
    ['books', { ...order, type: 7 }, 'schema_error', 'type'],
    ['books', { ...order, data: [] }, 'schema_error', 'data'],
    ['books', { ...order, created: 'yesterday' }, 'schema_error', 'created'],
    ['books', { ...order, data: { id: 1, amount: true } }, 'schema_error', 'data.amount'],
    ['books', { ...order, data: { id: 1, version: 'x' } }, 'schema_error', 'data.version'],
    ['shop', undated, 'schema_error', 'occurred_at'],
    [
      'shop',
      envelope('order.created', { id: 1, currency: 5 }),
      'schema_error',
      'resource.currency',
    ],
    ['gateway', { event: 'order.paid', data: {} }, 'schema_error', 'resource_id'],
  ])('%s: %j', async (source, body, reason, named) => {
    const before = await stored();
    const answer = await service.send(source, body);

    expect(answer.status).toBe(400);
    expect(answer.body).toMatchObject({ ok: false, error: 'invalid_payload', reason });
    expect(answer.body.details).toContain(named);
    expect(await stored()).toBe(before);
  });

  test('headers are checked before the timestamp, that before the signature, that before JSON', async () => {
    const reasonFor = async (headers) => {
      const { status, body } = await service.post('books', { body: '{', headers });
      return [status, body.error, body.reason];
    };
    const now = String(service.clock.seconds());

    expect(await reasonFor({ 'x-timestamp': '1' })).toEqual([
      401,
      'unauthorized',
      'missing_header',
    ]);
    expect(await reasonFor({ 'x-timestamp': '1', 'x-signature': '0' })).toContain(
      'stale_timestamp',
    );
    expect(await reasonFor({ 'x-timestamp': now, 'x-signature': '0' })).toContain(
      'invalid_signature',
    );
  });

  test('an unknown source is a 404', async () => {
    const { status, body } = await service.post('nobody', { body: '{}', headers: {} });
    expect([status, body.reason]).toEqual([404, 'unknown_source']);
  });
});

describe('an authentic event is always stored', () => {
  test.each([
    ['customer.created', { id: 1 }, {}, 'ignored', 'unknown_type'],
    ['order.created', { id: 'q' }, { event_version: 9 }, 'quarantined', 'unsupported_version'],
    ['order.created', { id: 'q', amount: -1 }, {}, 'quarantined', 'domain_error'],
    ['order.created', { id: 'q', currency: '' }, {}, 'quarantined', 'domain_error'],
    ['order.created', { id: 'q', currency: 'RP' }, {}, 'quarantined', 'domain_error'],
    ['order.updated', { id: 'q', status: 'lost' }, {}, 'quarantined', 'domain_error'],
    ['order.created', { note: 'no id' }, {}, 'quarantined', 'unreadable'],
  ])('%s %j %j is %s', async (type, resource, more, status, reason) => {
    const event = envelope(type, resource, 0, more);
    const answer = await service.send('shop', event);
    await service.settled();

    expect([answer.status, answer.body.reason]).toEqual([202, status]);
    expect(answer.body.details).toContain(reason);
    expect(await eventOf(event)).toMatchObject({ status, reason });
    expect((await service.api('GET', '/v1/orders/q')).status).toBe(404);
  });

  test('a subscription event with neither version nor time is quarantined', async () => {
    const event = { id: 'undated', type: 'subscription.active', data: { id: 's' } };
    expect((await service.send('books', event)).body.reason).toBe('quarantined');
  });
});

test('an event is applied, unchanged or stale, and a stale one may fill a gap', async () => {
  const key = { idempotency_key: 'in_1_paid' };
  const events = [
    envelope('invoice.paid', { id: 'in_1' }, 10, key),
    envelope('invoice.paid', { id: 'in_1' }, 10, key),
    envelope('invoice.paid', { id: 'in_1' }, 20),
    envelope('invoice.open', { id: 'in_1' }, 5),
    envelope('invoice.draft', { id: 'in_1', customer_id: 'cus_1' }, 0),
  ];
  await service.play('shop', ...events);

  const outcomes = await Promise.all(events.map(eventOf));
  expect(outcomes.map(({ status, reason }) => [status, reason])).toEqual([
    ['applied', null],
    ['unchanged', 'duplicate_operation'],
    ['unchanged', null],
    ['stale', null],
    ['stale', 'backfill'],
  ]);
  expect(await service.get('/v1/invoices/shop/in_1')).toMatchObject({
    status: 'paid',
    customer_id: 'cus_1',
    revision: 2,
    last_event_id: events[2].event_id,
  });
  expect(service.logs).toContainEqual(
    expect.objectContaining({ event_id: events[3].event_id, resource_id: 'in_1', status: 'stale' }),
  );
});

test('a resend that says something else is a duplicate whose bytes are kept', async () => {
  const event = envelope('invoice.open', { id: 'in_2', amount: 10 });
  const altered = { ...event, resource: { id: 'in_2', amount: 99 } };
  await service.play('shop', event, JSON.stringify(event, null, 2), altered);

  const { receipts } = await eventOf(event);
  expect(receipts.map(({ reason }) => reason)).toEqual(['queued', 'duplicate', 'payload_mismatch']);
  const raw = `/v1/events/shop/${event.event_id}/raw`;
  expect((await service.api('GET', raw)).text).toBe(JSON.stringify(event));
  expect((await service.api('GET', `${raw}?receipt=${receipts[2].id}`)).text).toBe(
    JSON.stringify(altered),
  );
  expect((await service.get('/v1/invoices/shop/in_2')).amount).toBe('10');
});

test('a request logs one line, and no secret reaches the log or the stored headers', async () => {
  const more = { idempotency_key: 'key_1', delivery_attempt: 3 };
  const event = envelope('invoice.paid', { id: 'in_3' }, 0, more);
  const { body, headers } = service.sign('shop', event);
  const trace = '0af7651916cd43dd8448eb211c80319c';
  const answer = await service.post('shop', {
    body,
    headers: {
      ...headers,
      'x-request-id': 'req-1',
      traceparent: `00-${trace}-b7ad6b7169203331-01`,
      authorization: 'Basic aHVzaA==',
      cookie: 'session=hush',
    },
  });

  expect(answer.headers.get('x-request-id')).toBe('req-1');
  expect(service.logs.filter((line) => line.request_id === 'req-1')).toMatchObject([
    {
      ...more,
      trace_id: trace,
      source: 'shop',
      event_id: event.event_id,
      event_type: 'invoice.paid',
      resource_id: 'in_3',
      key_id: 'default',
      reason: 'queued',
      status: 202,
      duration_ms: expect.any(Number),
    },
  ]);
  const shown = JSON.stringify([
    service.logs,
    await eventOf(event),
    await service.get('/v1/sources'),
  ]);
  const signature = headers['x-webhook-signature'].slice(3);
  for (const secret of [SECRET, ADMIN_TOKEN, signature, 'aHVzaA', 'hush']) {
    expect(shown).not.toContain(secret);
  }
});

test.each([
  `UPDATE tangguh.events SET event_id = 'other' || seq`,
  `UPDATE tangguh.events SET body = 'other'`,
  'DELETE FROM tangguh.events',
  'TRUNCATE tangguh.events',
])('the database refuses %s', async (statement) => {
  await service.play('shop', envelope('order.created', { id: 'kept' }));
  await expect(service.sql(statement)).rejects.toThrow('append-only');
});
