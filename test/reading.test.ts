import { beforeAll, describe, expect, test } from 'vitest';
import { READ_TOKEN } from './support/environment.ts';
import { at, envelope } from './support/events.ts';
import { useService } from './support/service.ts';

const service = useService({ shop: { TYPE: 'envelope' }, bank: { TYPE: 'envelope' } });
const idsOf = async (path: string) =>
  (await service.get(path)).data.map(({ id, event_id }) => id ?? event_id);

let midway: string;

beforeAll(async () => {
  for (let n = 1; n <= 5; n++) {
    const payment = { id: `p${n}`, order_id: `o${n}`, customer_id: `c${n % 2}`, amount: 10 };
    const paid = n < 4 ? { paid_at: at(n * 86_400) } : {};
    const type = n < 4 ? 'payment.succeeded' : 'payment.failed';
    const ids = { event_id: `e${n}`, idempotency_key: `k${n}` };
    await service.play(n === 1 ? 'shop' : 'bank', envelope(type, { ...payment, ...paid }, n, ids));
    service.clock.advance(1000);
    if (n === 3) midway = new Date(service.clock.now() - 500).toISOString();
  }
  await service.play(
    'shop',
    envelope('order.created', { id: 'o1', amount: 20 }, 0, { event_id: 'e6' }),
  );
});

describe('lists', () => {
  test.each([
    ['payments', ['p5', 'p4', 'p3', 'p2', 'p1']],
    ['payments?id=p2', ['p2']],
    ['payments?source=SHOP', ['p1']],
    ['payments?status=Failed', ['p5', 'p4']],
    ['payments?customer_id=c0', ['p4', 'p2']],
    ['payments?order_id=o3', ['p3']],
    ['payments?paid_after=2025-08-22', ['p3', 'p2']],
    ['payments?paid_before=2025-08-22T17:00:00+07:00', ['p1']],
    ['payments?status=succeeded&customer_id=c1', ['p3', 'p1']],
    ['orders?payment_status=paid', ['o3', 'o2']],
    ['orders?attention=underpaid', ['o1']],
    ['invoices', []],
    ['events?source=shop', ['e6', 'e1']],
    ['events?type=payment.failed', ['e5', 'e4']],
    ['events?resource_id=p3', ['e3']],
    ['events?idempotency_key=k2', ['e2']],
    ['events?status=applied&source=bank', ['e5', 'e4', 'e3', 'e2']],
  ])('%s', async (path, ids) => expect(await idsOf(`/v1/${path}`)).toEqual(ids));

  test('by our clock', async () => {
    expect(await idsOf(`/v1/orders?changed_after=${midway}`)).toEqual(['o1', 'o5', 'o4']);
    expect(await idsOf(`/v1/events?received_after=${midway}`)).toEqual(['e6', 'e5', 'e4']);
    expect(await idsOf(`/v1/events?received_before=${midway}`)).toEqual(['e3', 'e2', 'e1']);
  });

  test.each(['payments?', 'events?', 'orders?changed_after=2020-01-01&'])(
    'the pages of %s add up to the whole',
    async (list) => {
      const items = [];
      for (let cursor = ''; ;) {
        const page = await service.get(`/v1/${list}limit=2${cursor}`);
        items.push(...page.data);
        if (!page.next_cursor) break;
        cursor = `&cursor=${page.next_cursor}`;
      }
      expect(items.length).toBeGreaterThan(4);
      expect(items).toEqual((await service.get(`/v1/${list}`)).data);
    },
  );

  test.each([
    ['payments?colour=red', 'colour'],
    ['orders?source=shop', 'source'],
    ['payments?status=paid', 'status'],
    ['payments?status=failed&status=pending', 'status'],
    ['orders?fulfillable=yes', 'fulfillable'],
    ['payments?fulfillable=true', 'fulfillable'],
    ['invoices?mode=sandbox', 'mode'],
    ['events?mode=sandbox', 'mode'],
    ['payments?limit=201', 'limit'],
    ['payments?cursor=nonsense', 'cursor'],
    ['events?received_after=tomorrow', 'received_after'],
  ])('%s is a 400 that names %s', async (path, name) => {
    const { status, body } = await service.api('GET', `/v1/${path}`);
    expect([status, body.reason]).toEqual([400, 'invalid_parameter']);
    expect(body.details).toContain(name);
  });
});

describe('with live and test sources', () => {
  const mixed = useService({
    shop: { TYPE: 'envelope', MODE: 'live' },
    trial: { TYPE: 'envelope', MODE: 'test', ORDER_PREFIX: 'trial-' },
  });
  const listed = async (path: string) => (await mixed.get(`/v1/${path}`)).data;

  beforeAll(async () => {
    const resource = { id: '1', order_id: '1', amount: 10, currency: 'USD' };
    const types = ['order.created', 'invoice.open', 'subscription.active'];
    await mixed.play('shop', ...[...types, 'payment.succeeded'].map((t) => envelope(t, resource)));
    await mixed.play('trial', ...[...types, 'payment.failed'].map((t) => envelope(t, resource)));
  });

  test.each(['orders', 'invoices', 'payments', 'subscriptions', 'events'])(
    '%s are listed by mode, and in both modes without one',
    async (list) => {
      const [live, trial] = [await listed(`${list}?mode=LIVE`), await listed(`${list}?mode=test`)];
      expect(new Set(live.map(({ mode }) => mode))).toEqual(new Set(['live']));
      expect(new Set(trial.map(({ mode }) => mode))).toEqual(new Set(['test']));
      expect(await listed(list)).toEqual([...trial, ...live]);
    },
  );

  test('orders are listed by whether they are fulfillable', async () => {
    expect(await listed('orders?fulfillable=true')).toMatchObject([{ id: '1' }]);
    expect(await listed('orders?fulfillable=False')).toMatchObject([{ id: 'trial-1' }]);
  });
});

test('the ETag holds until the resource changes', async () => {
  const ask = (tag = '') =>
    service.fetch('/v1/orders/o2', {
      headers: { authorization: `Bearer ${READ_TOKEN}`, 'if-none-match': tag },
    });
  const tag = (await ask()).headers.get('etag')!;

  expect((await ask(tag)).status).toBe(304);
  await service.play('bank', envelope('order.shipped', { id: 'o2' }));
  expect((await ask(tag)).body.status).toBe('shipped');
});

test('the read token reads resources and metrics, and nothing else', async () => {
  const statusOf = async (path) => (await service.api('GET', path, undefined, READ_TOKEN)).status;

  for (const path of ['/v1/orders', '/v1/payments/shop/p1', '/metrics']) {
    expect(await statusOf(path)).toBe(200);
  }
  for (const path of ['/v1/events', '/v1/events/shop/e1/raw', '/v1/sources']) {
    expect(await statusOf(path)).toBe(403);
  }
  expect((await service.fetch('/metrics')).status).toBe(401);
});

test('stats, sources, rejections and metrics tell of the traffic', async () => {
  await service.play(
    'shop',
    envelope('order.created', { id: 'o1', amount: 20 }, 0, { event_id: 'e6' }),
  );
  const late = service.sign('shop', envelope('order.created', { id: 'late' }));
  service.clock.advance(400_000);
  await service.post('shop', late);

  const stored = (await idsOf('/v1/events')).length;
  expect((await service.get('/v1/stats')).events).toMatchObject({ applied: stored, pending: 0 });
  expect((await service.get('/v1/sources')).data).toContainEqual(
    expect.objectContaining({ name: 'shop', type: 'envelope', last_event_at: expect.any(String) }),
  );
  expect((await service.get('/v1/rejections')).data).toMatchObject([
    {
      source: 'shop',
      reason: 'stale_timestamp',
      details: expect.stringMatching(/40\d s in the past/),
    },
  ]);
  const { text } = await service.api('GET', '/metrics');
  for (const line of [
    'webhook_requests_total{source="shop",reason="queued"} 2',
    'webhook_requests_total{source="shop",reason="stale_timestamp"} 1',
    'webhook_duplicate_total{source="shop"} 1',
    'webhook_processing_error_total 0',
    `webhook_projection_seconds_count ${stored}`,
    `webhook_answer_seconds_count ${stored + 2}`,
    'webhook_backlog_size{backlog="events"} 0',
    'webhook_last_event_timestamp_seconds{source="bank"}',
  ]) {
    expect(text).toContain(line);
  }
});

test.each(['/health', '/health/live', '/health/ready'])('%s needs no token', async (path) => {
  expect((await service.fetch(path)).body.status).toBe('ok');
});

test('sources come in pages like any other list, and refuse an unknown filter', async () => {
  const all = (await service.get('/v1/sources')).data;
  const first = await service.get('/v1/sources?limit=1');
  const rest = await service.get(`/v1/sources?cursor=${first.next_cursor}`);
  expect(first.data).toEqual(all.slice(0, 1));
  expect(rest).toEqual({ data: all.slice(1), next_cursor: null });
  for (const query of ['type=stripe', 'cursor=nowhere']) {
    expect((await service.api('GET', `/v1/sources?${query}`)).status).toBe(400);
  }
});
