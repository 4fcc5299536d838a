import { expect, test } from 'vitest';
import { envelope, permutations } from './support/events.ts';
import { useService } from './support/service.ts';

const service = useService({
  billing: { TYPE: 'envelope' },
  books: { TYPE: 'timestamped', SECRET: 'webhook-secret' },
  gateway: { TYPE: 'signed-body' },
});

test('an envelope that comes twice is stored once, with two receipts', async () => {
  const resource = {
    invoice_id: 'inv_93842',
    customer_id: 'cus_1288',
    status: 'paid',
    amount: 150000,
    currency: 'IDR',
    paid_at: '2025-08-20T10:15:10Z',
    updated_at: '2025-08-20T10:15:10Z',
  };
  const ids = { event_id: 'evt_01', idempotency_key: 'inv_93842_paid' };
  const event = envelope('invoice.paid', resource, 0, ids);

  const first = await service.send('billing', { ...event, delivery_attempt: 1 });
  const second = await service.send('billing', { ...event, delivery_attempt: 2 });
  await service.settled();

  const answer = { ok: true, received: true, event_id: 'evt_01' };
  expect([first.status, second.status]).toEqual([202, 200]);
  expect(first.body).toEqual({ ...answer, duplicate: false, reason: 'queued' });
  expect(second.body).toEqual({ ...answer, duplicate: true, reason: 'duplicate' });
  expect(await service.get('/v1/events/billing/evt_01')).toMatchObject({
    status: 'applied',
    origin: 'webhook',
    key_id: 'default',
    receipts: [
      { reason: 'queued', status_code: 202, delivery_attempt: 1 },
      { reason: 'duplicate', status_code: 200, delivery_attempt: 2 },
    ],
  });
  expect(await service.get('/v1/invoices/billing/inv_93842')).toEqual({
    id: 'inv_93842',
    source: 'billing',
    mode: 'live',
    status: 'paid',
    provider_status: 'paid',
    customer_id: 'cus_1288',
    amount: '150000.00',
    currency: 'IDR',
    amount_paid: null,
    amount_refunded: null,
    paid_at: '2025-08-20T10:15:10Z',
    subscription_id: null,
    order_id: null,
    metadata: {},
    ambiguous: false,
    updated_at: '2025-08-20T10:15:10Z',
    last_event_id: 'evt_01',
    changed_at: expect.any(String),
    revision: 1,
  });
});

test('a timestamped payment pays its order', async () => {
  service.clock.set(1_791_429_300_000);
  const { status } = await service.post('books', {
    body: '{"id": "evt_1001", "type": "payment.succeeded", "data": {"order_id": 1001, "book_id": 1, "amount": 89000}}',
    headers: {
      'x-timestamp': '1791429300',
      'x-signature': 'fdcf334c24445140c3df0484ff565aca246dcfd280d46a5fb1a7c4ee351c6fa2',
    },
  });
  await service.settled();

  expect(status).toBe(200);
  expect(await service.get('/v1/orders/1001')).toMatchObject({
    payment_status: 'paid',
    amount: null,
    amount_paid: '89000',
  });
  expect((await service.get('/v1/payments/books/1001')).metadata).toEqual({ book_id: 1 });
});

test('a signed body is projected, and one with a wrong amount is refused', async () => {
  const event = {
    event: 'payment.succeeded',
    resource_id: 'txn_123',
    timestamp: '2024-10-10T08:32:00Z',
    data: { amount: 12000, currency: 'IDR' },
    idempotency_key: 'evt-abc-123',
  };
  const wrong = { ...event, idempotency_key: 'evt-abc-124', data: { amount: 'banyak' } };

  expect((await service.send('gateway', event)).status).toBe(200);
  const refused = await service.send('gateway', wrong);
  await service.settled();

  expect(refused.status).toBe(400);
  expect(refused.body).toEqual({
    ok: false,
    error: 'invalid_payload',
    reason: 'schema_error',
    details: 'data.amount must be a number',
    request_id: refused.headers.get('x-request-id'),
  });
  expect((await service.get('/v1/events?source=gateway')).data).toHaveLength(1);
  expect(await service.get('/v1/payments/gateway/txn_123')).toMatchObject({
    status: 'succeeded',
    amount: '12000.00',
  });
});

test('an order is shipped and paid in all 24 orders of arrival', async () => {
  const steps = ['created', 'paid', 'processing', 'shipped'];
  for (const order of permutations(steps)) {
    const id = order.join('-');
    const events = order.map((step) => {
      const price = step === 'created' ? { amount: 89000, currency: 'IDR' } : {};
      return envelope(`order.${step}`, { id, ...price }, steps.indexOf(step));
    });
    await service.play('billing', ...events);
    expect(await service.get(`/v1/orders/${id}`)).toMatchObject({
      status: 'shipped',
      payment_status: 'paid',
      amount: '89000.00',
    });
  }
});

test('an update that comes before its creation stands', async () => {
  const created = envelope('subscription.created', { id: 's1', status: 'trialing' }, 0);
  const updated = envelope('subscription.updated', { id: 's1', status: 'active' }, 60);
  await service.play('billing', updated, created);

  expect(await service.get('/v1/subscriptions/billing/s1')).toMatchObject({
    status: 'active',
    revision: 1,
  });
  expect((await service.get(`/v1/events/billing/${created.event_id}`)).status).toBe('stale');
});
