import { expect, test } from 'vitest';
import { READ_TOKEN } from './support/environment.ts';
import { at, envelope } from './support/events.ts';
import { useService } from './support/service.ts';

const service = useService({
  shop: { TYPE: 'envelope' },
  other: { TYPE: 'envelope' },
  stripe: { TYPE: 'stripe' },
});

const timeline = async (path) => (await service.get(`${path}/events`)).data.reverse();
const stripeEvent = (id, type, created, object) => ({
  id,
  object: 'event',
  type,
  created,
  livemode: true,
  data: { object: { currency: 'usd', ...object } },
});

test('each event says what it changed, or why it did not, and where it truly belongs', async () => {
  const invoice = { id: 'inv_1', amount: 100, currency: 'USD' };
  await service.play('other', envelope('invoice.void', invoice));
  await service.play(
    'shop',
    envelope('invoice.open', invoice, 10),
    envelope('invoice.paid', invoice, 30),
    envelope('invoice.past_due', invoice, 20),
    envelope('invoice.draft', { ...invoice, customer_id: 'cus_1' }, 0),
    envelope('invoice.paid', invoice, 40),
    envelope('invoice.paid', { ...invoice, amount: -1 }, 50),
  );

  const events = await timeline('/v1/invoices/shop/inv_1');
  expect(events.map(({ status, reason, rank }) => [status, reason, rank])).toEqual([
    ['applied', null, 2],
    ['applied', null, 4],
    ['stale', null, 3],
    ['stale', 'backfill', 1],
    ['unchanged', null, 5],
    ['quarantined', 'domain_error', null],
  ]);
  expect(events[1]).toMatchObject({
    changes: { status: ['open', 'paid'] },
    stated: { status: 'paid', amount: '100' },
    occurred_at: '2025-08-20T10:00:30Z',
    summary: 'Applied: status open → paid, provider_status open → paid',
  });
  expect(events[2].summary).toBe('Older than the state, so it overwrote nothing');
  expect(events[5].summary).toBe('Quarantined until a replay: amount -1 is negative');
});

test('a version outranks a time in the true order', async () => {
  await service.play(
    'shop',
    envelope('subscription.active', { id: 'sub_1', version: 2 }, 10),
    envelope('subscription.trialing', { id: 'sub_1', version: 1 }, 30),
  );
  expect(await timeline('/v1/subscriptions/shop/sub_1')).toMatchObject([
    { version: '2', rank: 2 },
    { version: '1', rank: 1 },
  ]);
});

test("an order's timeline has its payments' events, and refunds that do not name it", async () => {
  await service.play('shop', envelope('order.created', { id: 'A/1', amount: 90, currency: 'USD' }));
  const intent = { id: 'pi_1', object: 'payment_intent', status: 'succeeded', amount: 9000 };
  const refund = { id: 're_1', object: 'refund', status: 'succeeded', payment_intent: 'pi_1' };
  const now = Date.parse(at(60)) / 1000;
  await service.play(
    'stripe',
    stripeEvent('evt_paid', 'payment_intent.succeeded', now, {
      ...intent,
      amount_received: 9000,
      metadata: { order_id: 'A/1' },
    }),
    stripeEvent('evt_refund', 'refund.created', now + 5, { ...refund, amount: 2000 }),
  );

  const { body } = await service.api('GET', '/v1/orders/A%2F1/events', undefined, READ_TOKEN);
  expect(body.data).toMatchObject([
    {
      event_id: 'evt_refund',
      part: 'refund re_1',
      rank: 3,
      order_changes: { payment_status: ['paid', 'partially_refunded'] },
    },
    { event_id: 'evt_paid', rank: 2, order_changes: { payment_status: ['unpaid', 'paid'] } },
    { kind: 'order', rank: 1, order_changes: null },
  ]);
});

test('an order that lost its payment shows the event that took it away', async () => {
  await service.play(
    'shop',
    envelope('order.created', { id: 'first' }),
    envelope('payment.succeeded', { id: 'pay_m', order_id: 'first', amount: 5 }, 1),
    envelope('payment.succeeded', { id: 'pay_m', order_id: 'second', amount: 5 }, 2),
  );
  expect((await timeline('/v1/orders/first')).at(-1)).toMatchObject({
    changes: { order_id: ['first', 'second'] },
    order_changes: null,
  });
});

test('a resource that only a quarantined event names has a timeline; an unknown one has none', async () => {
  const payment = { id: 'pay_q', order_id: 'never' };
  await service.play('shop', envelope('payment.succeeded', payment, 0, { event_version: '9' }));
  expect((await service.api('GET', '/v1/orders/never')).status).toBe(404);
  expect(await timeline('/v1/orders/never')).toMatchObject([{ reason: 'unsupported_version' }]);
  expect((await service.api('GET', '/v1/orders/nothing/events')).status).toBe(404);
});

test('pages give every event once, with ranks that hold across pages', async () => {
  for (let n = 9; n > 0; n--) {
    const payment = { id: `pay_p${n % 3}`, order_id: 'paged', amount: n };
    await service.play('shop', envelope('payment.pending', payment, n));
  }
  const ranks = [];
  for (let cursor = ''; cursor !== null;) {
    const page = await service.get(
      `/v1/orders/paged/events?limit=2${cursor && `&cursor=${cursor}`}`,
    );
    ranks.push(...page.data.map(({ rank }) => rank));
    cursor = page.next_cursor;
  }
  expect(ranks).toEqual([1, 2, 3, 4, 5, 6, 7, 8, 9]);
});

test('as_of gives the state that was served at each time, members included', async () => {
  const payment = { id: 'pay_t', order_id: 'then', amount: 50, currency: 'USD' };
  const before = service.clock.iso();
  const moments = [];
  for (const event of [
    envelope('payment.pending', payment, 1),
    envelope('order.created', { id: 'then', amount: 50, currency: 'USD', note: 'gift' }),
    envelope('payment.refunded', payment, 3),
    envelope('payment.succeeded', payment, 2),
    envelope('payment.refunded', { ...payment, order_id: 'elsewhere' }, 4),
  ]) {
    service.clock.advance(60_000);
    await service.play('shop', event);
    for (const path of ['/v1/orders/then', '/v1/payments/shop/pay_t']) {
      const { changed_at, ...state } = await service.get(path);
      moments.push({ url: `${path}?as_of=${service.clock.iso()}`, state });
    }
  }
  for (const { url, state } of moments) expect(await service.get(url)).toMatchObject(state);
  expect((await service.api('GET', `/v1/orders/then?as_of=${before}`)).status).toBe(404);
  expect((await service.api('GET', '/v1/orders/then?as_of=soon')).body.details).toMatch(/^as_of/);
});

test('a rejection says how far off a timestamp was', async () => {
  const request = service.sign('shop', envelope('order.created', { id: 'late' }));
  service.clock.advance(3_600_000);
  await service.post('shop', request);
  expect((await service.get('/v1/rejections?source=shop')).data).toMatchObject([
    { reason: 'stale_timestamp', details: expect.stringMatching(/360\d/) },
  ]);
});
