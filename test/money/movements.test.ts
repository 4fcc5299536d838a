import { beforeAll, describe, expect, test } from 'vitest';
import { Random } from '../../chaos/random.ts';
import { MOVEMENT_TYPES } from '../../src/domain/kinds/movement.ts';
import { READ_TOKEN } from '../support/environment.ts';
import { at, envelope } from '../support/events.ts';
import { insertMovements } from '../support/movements.ts';
import { useService } from '../support/service.ts';

const service = useService({ shop: { TYPE: 'envelope' } });

test('a payment and its refund are two dated movements, which the read token lists', async () => {
  const payment = { id: 'p', order_id: 'o', customer_id: 'c', amount: 19.9, currency: 'usd' };
  await service.play(
    'shop',
    envelope('payment.succeeded', payment, 1),
    envelope('payment.refunded', payment, 2),
  );

  const { body } = await service.api('GET', '/v1/movements?order_id=o', undefined, READ_TOKEN);
  const both = {
    id: expect.stringMatching(/^[0-9a-f-]{36}$/),
    currency: 'USD',
    source: 'shop',
    mode: 'live',
    order_id: 'o',
    payment_id: 'p',
    invoice_id: null,
    customer_id: 'c',
  };
  expect(body).toEqual({
    data: [
      { ...both, type: 'refund', amount: '-19.90', occurred_at: '2025-08-20T10:00:02Z' },
      { ...both, type: 'payment', amount: '19.90', occurred_at: '2025-08-20T10:00:01Z' },
    ],
    next_cursor: null,
  });
});

describe('among many', () => {
  let all;

  beforeAll(async () => {
    const random = new Random(1, 'movements');
    const rarely = (rare, usual) => (random.chance(0.04) ? rare : usual);
    const movements = Array.from({ length: 400 }, () => ({
      // Many share an instant, so that pages end between them.
      occurred_at: at(random.between(0, 60)),
      type: rarely(random.pick([...MOVEMENT_TYPES]), 'payment'),
      source: rarely('shop-2', 'shop'),
      currency: rarely(null, rarely('JPY', 'USD')),
      mode: rarely('test', 'live'),
      order_id: rarely(null, `o${random.between(1, 12)}`),
      payment_id: `p${random.between(1, 20)}`,
      invoice_id: rarely('i1', null),
      customer_id: `c${random.between(1, 3)}`,
    }));
    await insertMovements(service, movements);
    all = await service.sql('SELECT * FROM tangguh.movements ORDER BY occurred_at DESC, id DESC');
  });

  const period = {
    occurred_after: '2025-08-20T10:00:10Z',
    occurred_before: '2025-08-20T10:00:50Z',
  };
  const filters = [
    {},
    { source: 'shop' },
    { source: 'shop-2' },
    { mode: 'test' },
    { type: 'payment', currency: 'JPY' },
    { type: 'refund' },
    { order_id: 'o1' },
    { order_id: 'o1', type: 'payment', customer_id: 'c1' },
    { payment_id: 'p1', source: 'shop' },
    { invoice_id: 'i1' },
    { customer_id: 'c1' },
  ];

  test.each([...filters, ...filters.map((filter) => ({ ...filter, ...period }))])(
    'the pages of %j have each match once, newest first',
    async (filter) => {
      const { occurred_after = '0', occurred_before = '9', ...equal } = filter;
      const expected = all.filter(
        (row) =>
          row.occurred_at >= occurred_after &&
          row.occurred_at < occurred_before &&
          Object.entries(equal).every(([name, value]) => row[name] === value),
      );
      expect(expected).not.toEqual([]);

      const query = new URLSearchParams({ ...filter, limit: Math.ceil(expected.length / 4) });
      const listed = [];
      do {
        const page = await service.get(`/v1/movements?${query}`);
        listed.push(...page.data);
        query.set('cursor', page.next_cursor ?? '');
      } while (query.get('cursor'));
      expect(listed).toEqual(expected);
    },
  );

  test('filters take any letter case, and one that nothing matches gives an empty page', async () => {
    const page = await service.get('/v1/movements?source=Shop&currency=jpy&type=PAYMENT&mode=Live');
    expect(page.data[0]).toMatchObject({ source: 'shop', currency: 'JPY', type: 'payment' });
    expect(await service.get('/v1/movements?currency=EUR')).toEqual({
      data: [],
      next_cursor: null,
    });
  });

  test('a cursor does not reach past occurred_before', async () => {
    const { next_cursor } = await service.get('/v1/movements?limit=1');
    const path = `/v1/movements?occurred_before=${at(10)}`;
    expect(await service.get(`${path}&cursor=${next_cursor}`)).toEqual(await service.get(path));
  });
});

const cursorOf = (text) => `cursor=${Buffer.from(text).toString('base64url')}`;

test.each([
  'type=fee',
  'mode=all',
  'currency=dollars',
  'occurred_after=soon',
  'status=paid',
  cursorOf('7 2025-08-20T10:00:00Z'),
  cursorOf('00000000-0000-8000-8000-000000000000 2025-02-30T10:00:00Z'),
])('%s is a 400 that names the parameter', async (query) => {
  const { status, body } = await service.api('GET', `/v1/movements?${query}`);
  expect([status, body.details.split(' ')[0]]).toEqual([400, query.split('=')[0]]);
});
