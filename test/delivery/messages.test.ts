import { createHmac } from 'node:crypto';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Webhook } from 'standardwebhooks';
import { expect, test } from 'vitest';
import { temporaryFolder } from '../support/database.ts';
import { envelope, permutations } from '../support/events.ts';
import { useService } from '../support/service.ts';
import { deliveriesOf, drained, newestDelivery, publish, subscribe } from './receiver.ts';

const service = useService({ shop: { TYPE: 'envelope' } });

test('a change is sent as an envelope that both signature schemes verify', async () => {
  const receiver = await subscribe(service);
  const invoice = { id: 'inv_1', amount: 150000, currency: 'IDR', note: 'kopi ☕ \0' };
  await service.play('shop', envelope('invoice.paid', invoice));

  const [{ headers, text, body }] = await receiver.got(1);
  expect(body).toEqual({
    event_id: expect.stringMatching(/^msg_\w+$/),
    event_type: 'invoice.paid',
    event_version: '2025-08-01',
    occurred_at: expect.stringMatching(/^\d{4}-.*Z$/),
    delivery_attempt: 1,
    idempotency_key: 'invoice.paid:shop:inv_1',
    resource: { ...(await service.get('/v1/invoices/shop/inv_1')), version: 1 },
    previous: expect.objectContaining({ status: null, amount: null }),
    cause: { source: 'shop', event_id: expect.stringMatching(/^evt_/) },
    mode: 'live',
  });
  expect(new Webhook(receiver.secret).verify(text, headers)).toEqual(body);
  const signed = `${headers['x-webhook-timestamp']}.${text}`;
  expect(headers).toMatchObject({
    'content-type': 'application/json',
    'webhook-id': body.event_id,
    'x-webhook-id': body.event_id,
    'x-webhook-event-type': 'invoice.paid',
    'x-webhook-signature': `v1=${createHmac('sha256', receiver.secret).update(signed).digest('hex')}`,
  });
  expect(await newestDelivery(service, receiver, { status: 'delivered' })).toMatchObject({
    body,
    kind: 'invoice',
    source: 'shop',
    resource_id: 'inv_1',
    attempt_count: 1,
    last_status_code: 200,
    last_error: null,
    next_attempt_at: null,
    attempts: [{ number: 1, status_code: 200, request_id: headers['x-request-id'] }],
  });
});

test('in all 24 orders there is one order.paid message', async () => {
  const receiver = await subscribe(service, { event_types: ['order.paid'] });
  const words = permutations(
    ['created', 'paid', 'processing', 'shipped'].map((w, at) => ({ w, at })),
  );
  await Promise.all(
    words.map(async (order, n) => {
      for (const { w, at } of order) {
        const resource = { id: `shuffled-${n}`, ...(at === 0 && { amount: 89000 }) };
        await service.send('shop', envelope(`order.${w}`, resource, at));
      }
    }),
  );
  await drained(service, receiver);

  const ids = receiver.requests.map(({ body }) => body.resource.id);
  expect(ids.sort()).toEqual(words.map((_, n) => `shuffled-${n}`).sort());
});

test('a consumer that acts once per key sees each step', async () => {
  const receiver = await subscribe(service, { event_types: ['order.*', 'subscription.*'] });
  const payment = { id: 'pay_7', order_id: 'steps', amount: 500 };
  await service.play(
    'shop',
    envelope('order.created', { id: 'steps', amount: 500 }),
    envelope('payment.succeeded', payment, 1),
    envelope('payment.refunded', { ...payment, amount_refunded: 500 }, 2),
    envelope('order.updated', { id: 'steps', note: 'returned' }, 3),
    ...['active', 'past_due', 'active'].map((s, at) =>
      envelope(`subscription.${s}`, { id: 's' }, at),
    ),
  );
  await drained(service, receiver);

  expect(receiver.requests.map(({ body }) => body.idempotency_key).sort()).toEqual([
    'order.fulfillable:steps',
    'order.open:steps',
    'order.paid:steps',
    'order.refunded:steps',
    'order.updated:steps:3',
    'order.updated:steps:4',
    'subscription.active:shop:s:1',
    'subscription.active:shop:s:3',
    'subscription.past_due:shop:s:2',
  ]);
});

test('no change, no message', async () => {
  const receiver = await subscribe(service);
  const paid = envelope('invoice.paid', { id: 'inv_2' }, 5);
  await service.play('shop', paid, paid, envelope('invoice.paid', { id: 'inv_2' }, 6));
  await service.play('shop', envelope('invoice.open', { id: 'inv_2' }, 1));
  await drained(service, receiver);

  expect(receiver.types).toEqual(['invoice.paid']);
});

test('a message that no endpoint wants is not stored', async () => {
  await subscribe(service, { event_types: ['order.paid'] });
  await service.play('shop', envelope('invoice.paid', { id: 'unwanted' }));
  await publish(service, 'parcel.sent', { id: 'unwanted' });

  expect(await service.sql(`SELECT FROM tangguh.messages WHERE resource_id = 'unwanted'`)).toEqual(
    [],
  );
});

test('patterns match whole words, in any letter case', async () => {
  const cases: [string[] | null, string[]][] = [
    [null, ['Order.Packed', 'a_b.paid', 'axb.paid', 'order.gift.sent', 'orders.paid']],
    [['order.*'], ['Order.Packed', 'order.gift.sent']],
    [
      ['*.paid', 'ORDERS.paid'],
      ['a_b.paid', 'axb.paid', 'orders.paid'],
    ],
    [['a_b.paid', 'order'], ['a_b.paid']],
  ];
  const receivers = [];
  for (const [event_types] of cases) receivers.push(await subscribe(service, { event_types }));
  for (const type of cases[0][1]) await publish(service, type);

  for (const [at, receiver] of receivers.entries()) {
    await drained(service, receiver);
    expect(receiver.types).toEqual(cases[at][1]);
  }
});

test('POST /v1/messages keeps every digit and character, and sends an event id once', async () => {
  const receiver = await subscribe(service);
  const resource = String.raw`{"id":12345678901234567890,"total":0.1000000000000000055,"customer_id":"\u0000\ud800"}`;
  const message = `{"event_type":"parcel.sent","event_id":"parcel-1","resource":${resource}}`;
  const answers = await Promise.all(
    [1, 2, 3].map(() => service.api('POST', '/v1/messages', message)),
  );
  await drained(service, receiver);

  expect(answers.map(({ status, body }) => [status, body]).sort()).toEqual([
    [200, { event_id: 'parcel-1', duplicate: true, deliveries: 0 }],
    [200, { event_id: 'parcel-1', duplicate: true, deliveries: 0 }],
    [202, { event_id: 'parcel-1', duplicate: false, deliveries: 1 }],
  ]);
  const [{ text }] = await receiver.got(1);
  expect(text).toContain(`"idempotency_key":"parcel-1","resource":${resource},`);
  expect(await deliveriesOf(service, receiver, '&resource_id=12345678901234567890')).toHaveLength(
    1,
  );
});

test.each([
  [{ resource: {} }, 'event_type is required'],
  [{ event_type: 'a\nb', resource: {} }, 'event_type must be'],
  [{ event_type: 'RAW.shop.x', resource: {} }, 'event_type must be'],
  [{ event_type: 'a.b', resource: [] }, 'resource must be an object'],
  [{ event_type: 'a.b', resource: {}, event_id: 'two words' }, 'event_id must be'],
])('POST /v1/messages refuses %j', async (message, details) => {
  const { status, body } = await service.api('POST', '/v1/messages', message);
  expect([status, body.details]).toEqual([400, expect.stringContaining(details)]);
});

test('large messages all arrive, though few are held at once', async () => {
  const receiver = await subscribe(service, { enabled: false }, 'hang');
  for (let n = 0; n < 4; n++) await publish(service, 'scan.ready', { scan: 'x'.repeat(3e6) });
  await service.api('PATCH', `/v1/endpoints/${receiver.id}`, { enabled: true });

  const held = await receiver.got(2);
  receiver.reply = 200;
  for (const { response } of held) response.end();
  expect((await receiver.got(4)).map(({ body }) => body.resource.scan.length)).toEqual(
    Array(4).fill(3e6),
  );
});

test("the verifier in the receivers' page takes what is sent, and nothing else", async () => {
  const page = await readFile('docs/receivers.md', 'utf8');
  const file = join(temporaryFolder(), 'verify.mjs');
  await writeFile(file, /^import \{ createHmac.*?^}$/ms.exec(page)![0]);
  const { isAuthentic } = await import(file);

  const receiver = await subscribe(service);
  await service.api('POST', `/v1/endpoints/${receiver.id}/rotate-secret`);
  await publish(service);
  const [{ text, headers }] = await receiver.got(1);
  expect(isAuthentic(receiver.secret, text, headers)).toBe(true);
  expect(isAuthentic(receiver.secret, `${text} `, headers)).toBe(false);
  expect(isAuthentic(receiver.secret, text, {})).toBe(false);
});
