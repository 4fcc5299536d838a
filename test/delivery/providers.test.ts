import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { forwardedBody } from '../../src/providers/forwarded-body.ts';
import { Payload } from '../../src/providers/payload.ts';
import { standard } from '../../src/providers/standard/index.ts';
import { envelope } from '../support/events.ts';
import { transaction } from '../support/providers/midtrans.ts';
import { invoice, stripeEvent, stripePayment, subscription } from '../support/providers/stripe.ts';
import { useService } from '../support/service.ts';
import { createEndpoint, deliveriesOf, drained, subscribe } from './receiver.ts';

const service = useService({
  shop: { TYPE: 'envelope' },
  stripe: { TYPE: 'stripe' },
  midtrans: { TYPE: 'midtrans', CONFIRM: 'false' },
  kasir: { TYPE: 'custom', MODULE: resolve('examples/custom-provider/kasir.mjs') },
});
const downstream = useService({ upstream: { TYPE: 'envelope' } });

test('two events for one step make one status message', async () => {
  const receiver = await subscribe(service, { event_types: ['invoice.paid', '*.succeeded'] });
  const paid = invoice('in_twice', 'paid');
  await service.play(
    'stripe',
    stripeEvent('invoice.paid', paid),
    stripeEvent('invoice.payment_succeeded', paid),
  );
  await service.play(
    'midtrans',
    transaction('twice', 'capture'),
    transaction('twice', 'settlement'),
  );
  await drained(service, receiver);

  expect(receiver.types).toEqual(['invoice.paid', 'payment.succeeded']);
});

test('raw.* forwards each new body once, and only to those who name it', async () => {
  const everything = await subscribe(service, { event_types: ['*'] });
  const raw = await subscribe(service, {
    event_types: ['raw.midtrans.*', 'raw.shop.*', 'raw.kasir.paid'],
  });
  const odd = envelope('naïve type', { n: 1 });
  const form = {
    notification_id: 'n1',
    payment_id: 'p1',
    total: '5',
    changed_at: '1',
    state: 'PAID',
  };
  await service.play('shop', odd, odd);
  await service.play('midtrans', transaction('raw', 'pending'));
  await service.play('kasir', form);
  await service.play('stripe', stripeEvent('customer.created', { id: 'cus_1' }));
  await service.api('POST', '/v1/events/shop?notify=false', envelope('note.added', {}));
  await service.api('POST', `/v1/events/shop/${odd.event_id}/replay`);
  await drained(service, raw);
  await drained(service, everything);

  expect(
    Object.fromEntries((await raw.got(3)).map(({ body }) => [body.event_type, body.resource])),
  ).toEqual({
    'raw.shop.na_ve_type': odd,
    'raw.midtrans.pending': transaction('raw', 'pending'),
    'raw.kasir.PAID': form,
  });
  expect(everything.types).toEqual([
    'order.open',
    'order.pending',
    'payment.pending',
    'payment.succeeded',
  ]);
});

test.each([
  ['\ufeff{"n": 1.10}', '{"n": 1.10}'],
  ['[1]', '{"content_type":"text/plain","body":"[1]"}'],
  ['a=\0', String.raw`{"content_type":"text/plain","body":"a=\u0000"}`],
  [[0xff, 0], '{"content_type":"text/plain","body_base64":"/wA="}'],
])('the body %j is forwarded as an object', (body, resource) => {
  const payload = new Payload(Buffer.from(body), { 'content-type': 'text/plain' });
  expect(forwardedBody(payload, standard)).toBe(resource);
});

test('an order that loses its only payment is told as removed, and counts on when it comes back', async () => {
  const receiver = await subscribe(service, { event_types: ['order.*'] });
  const paying = (order_id: string, at: number) =>
    envelope('payment.succeeded', { id: 'moved', order_id, amount: 5 }, at);
  await service.play('shop', paying('a', 0), paying('b', 1), paying('a', 2));
  await drained(service, receiver);

  const told = receiver.requests
    .map(({ body }) => body)
    .filter(({ resource }) => resource.id === 'a');
  expect(
    told.map((m) => `${m.resource.version} ${m.event_type} ${m.resource.payment_status}`).sort(),
  ).toEqual([
    '1 order.open paid',
    '1 order.paid paid',
    '1 order.removed unpaid',
    '2 order.open paid',
    '2 order.paid paid',
  ]);
});

test('a second Tangguh, fed by this one, ends with the same statuses and amounts', async () => {
  const { port } = new URL(downstream.url);
  const url = `${downstream.url}/webhooks/upstream`;
  const endpoint = await createEndpoint(service, { url, enabled: false });
  await downstream.restart({ PORT: port, SOURCES__UPSTREAM__SECRET: endpoint.secret });
  const since = service.clock.iso();

  const card = stripePayment('fed-2');
  const longId = 'x'.repeat(255);
  await service.play(
    'shop',
    envelope('order.created', { id: 'fed-1', amount: 89000, currency: 'IDR' }),
    envelope('order.shipped', { id: 'fed-1' }, 9),
    envelope('order.created', { id: 'fed-3', amount: 100000, currency: 'IDR' }),
    envelope('order.paid', { id: longId, amount: '12345678901234567.89', currency: 'USD' }),
    envelope('payment.noted', { id: 'no-status' }),
  );
  await service.play(
    'midtrans',
    ...['fed-1', 'fed-3', 'fed-4'].flatMap((id) => [
      transaction(id, 'pending'),
      transaction(id, 'settlement'),
    ]),
    transaction('fed-4', 'chargeback'),
  );
  await service.play(
    'stripe',
    stripeEvent('payment_intent.succeeded', card.intent('succeeded')),
    stripeEvent('refund.created', card.refund('re_1', 'succeeded', 1000), 5),
    ...['open', 'paid'].map((s, at) => stripeEvent('invoice.updated', invoice('in_fed', s), at)),
    ...['active', 'past_due', 'active'].map((status, at) =>
      stripeEvent('customer.subscription.updated', subscription('sub_fed', status), at),
    ),
  );

  // The later messages arrive first, in reverse.
  for (const { id } of await deliveriesOf(service, endpoint)) {
    const { body } = await service.get(`/v1/deliveries/${id}`);
    if (body.resource.version > 1) await downstream.play('upstream', body);
  }
  await service.api('PATCH', `/v1/endpoints/${endpoint.id}`, { enabled: true });
  await drained(service, endpoint);
  expect(await deliveriesOf(service, endpoint, '&status=dead')).toEqual([]);
  await downstream.settled();

  const FIELDS = [
    'status',
    'payment_status',
    'amount',
    'amount_paid',
    'amount_refunded',
    'currency',
  ];
  const summary = ({ data }) =>
    Object.fromEntries(data.map((r) => [r.id, FIELDS.map((name) => r[name])]));
  for (const [list, count] of Object.entries({
    orders: 5,
    payments: 5,
    invoices: 1,
    subscriptions: 1,
  })) {
    const ours = summary(await service.get(`/v1/${list}?changed_after=${since}`));
    expect(Object.keys(ours)).toHaveLength(count);
    expect(summary(await downstream.get(`/v1/${list}`))).toEqual(ours);
  }
});
