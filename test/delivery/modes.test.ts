import { describe, expect, onTestFinished, test } from 'vitest';
import { until } from '../support/client.ts';
import { describeOnServer, freshDatabase, temporaryFolder } from '../support/database.ts';
import { environmentOf, type SourceOptions } from '../support/environment.ts';
import { envelope, permutations } from '../support/events.ts';
import { invoice, stripeEvent } from '../support/providers/stripe.ts';
import { Service, useService } from '../support/service.ts';
import { createEndpoint, drained, publish, type Receiver, subscribe } from './receiver.ts';
import { heardOf, orderEvents } from './stories.ts';

const shop = { TYPE: 'envelope' };
const live = { TYPE: 'envelope', MODE: 'live' };
const sandbox = { TYPE: 'envelope', MODE: 'test', ORDER_PREFIX: 'test-' };
const modesOf = ({ requests }: Receiver) => requests.map(({ body }) => body.mode).sort();

async function start(sources: SourceOptions, database?: Record<string, string>) {
  const service = new Service();
  await service.start(environmentOf(sources, database ?? (await freshDatabase())));
  onTestFinished(() => service.stop());
  return service;
}

/** Starts again on the same database, with only these sources. */
async function changeSources(service: Service, sources: SourceOptions) {
  const database = Object.entries(service.environment).filter(([name]) => name.startsWith('DATA'));
  await service.stop();
  await service.start(environmentOf(sources, Object.fromEntries(database)));
}

/** Whether an endpoint with no mode gets a message of the source `sandbox`. */
async function sendsTestByDefault(service: Service) {
  const receiver = await subscribe(service, { event_types: ['subscription.active'] });
  await service.play('sandbox', envelope('subscription.active', { id: crypto.randomUUID() }));
  await drained(service, receiver);
  return receiver.requests.length > 0;
}

describe('a test source beside a live one', () => {
  const service = useService({
    shop,
    live,
    sandbox,
    eu: { ...live, ORDER_PREFIX: 'test-eu-' },
    stripe: { TYPE: 'stripe' },
  });

  test('an endpoint gets the messages of its mode, and all that are published', async () => {
    const event_types = ['subscription.*', 'raw.*', 'parcel.*'];
    const receivers = [];
    for (const mode of ['live', 'TEST', 'all'])
      receivers.push(await subscribe(service, { mode, event_types }));
    for (const source of ['live', 'sandbox'])
      await service.play(source, envelope('subscription.active', { id: 's' }));
    await publish(service);
    for (const receiver of receivers) await drained(service, receiver);

    expect(receivers.map(modesOf)).toEqual([
      ['live', 'live', null],
      [null, 'test', 'test'],
      ['live', 'live', null, 'test', 'test'],
    ]);
  });

  test('a test event at a live source is forwarded as a test event', async () => {
    const [real, all] = [
      await subscribe(service, { mode: 'live', event_types: ['raw.*'] }),
      await subscribe(service, { mode: 'all', event_types: ['raw.*'] }),
    ];
    await service.play(
      'stripe',
      stripeEvent('invoice.paid', invoice('in_1', 'paid'), 0, { livemode: false }),
    );
    await drained(service, all);
    await drained(service, real);
    expect([real, all].map(modesOf)).toEqual([[], ['test']]);
  });

  test('a mode is checked, changed and cleared', async () => {
    const { id, mode } = await createEndpoint(service, {
      url: 'http://127.0.0.1:1/',
      enabled: false,
    });
    const change = async (to) =>
      (await service.api('PATCH', `/v1/endpoints/${id}`, { mode: to })).body;
    expect(mode).toBeNull();
    expect(await change('sandbox')).toMatchObject({
      details: 'mode must be one of live, test, all',
    });
    expect(await change('all')).toMatchObject({ mode: 'all', passed_over: false });
    expect(await change(null)).toMatchObject({ mode: null });
  });

  test.each([
    ['1001', 'live'],
    ['test-1001', 'test'],
    ['test-eu-1001', 'live'],
  ])("the shop's order %s is %s", async (id, mode) => {
    await service.play('shop', orderEvents(id).price(100));
    expect(await service.get(`/v1/orders/${id}`)).toMatchObject({ mode });
  });

  test("a shop's event that names no order follows the others of its resource, in any order", async () => {
    for (const [n, indexes] of permutations([0, 1]).entries()) {
      const id = `follows-${n}`;
      const events = [
        envelope('payment.pending', { id, order_id: `test-${id}`, amount: 5 }),
        envelope('payment.succeeded', { id }, 1),
      ];
      await service.play('shop', ...indexes.map((index) => events[index]));
      expect(await service.get(`/v1/payments/shop/${id}`)).toMatchObject({
        status: 'succeeded',
        mode: 'test',
      });
    }
  });

  test('test money ships no live order', async () => {
    const receiver = await subscribe(service, {
      mode: 'all',
      event_types: ['order.fulfillable', 'order.paid'],
    });
    const [inSandbox, inLive] = [orderEvents('7'), orderEvents('test-7')];
    await service.play('sandbox', inSandbox.price(100), inSandbox.pay(100));
    await service.play('live', inLive.say('paid', { amount: 100, currency: 'USD' }));
    await service.play('live', orderEvents('test-8').price(100));
    await service.play('sandbox', orderEvents('8').pay(100));
    await drained(service, receiver);

    expect(
      receiver.requests.map(({ body }) => `${body.mode} ${body.idempotency_key}`).sort(),
    ).toEqual([
      'live order.fulfillable:test-7',
      'live order.paid:test-7',
      'test order.fulfillable:test-7',
      'test order.paid:test-7',
    ]);
    expect(heardOf(receiver, 'test-8')).toEqual([]);
  });
});

test('a replay after the sandbox has gone live leaves its money test money', async () => {
  const service = await start({ shop, gateway: { ...live, MODE: 'test' } });
  const { id, price, pay } = orderEvents();
  await service.play('shop', price(100));
  await service.play('gateway', pay(100), { ...pay(5, 'held'), event_version: 'next' });
  await changeSources(service, { shop, gateway: { ...live, VERSIONS: '2025-08-01,next' } });

  for (const source of ['shop', 'gateway']) {
    expect((await service.api('POST', '/v1/events/replay', { source })).status).toBe(200);
  }
  await service.settled();
  expect(await service.get(`/v1/orders/${id}`)).toMatchObject({
    mode: 'test',
    amount_paid: '105.00',
  });
});

test('on the embedded database, an endpoint with no mode gets test messages', async () => {
  const service = await start({ live, sandbox }, { DATA_DIR: temporaryFolder() });
  expect(await sendsTestByDefault(service)).toBe(true);
  expect((await service.get('/v1/endpoints')).data).toMatchObject([{ passed_over: false }]);
  expect((await service.get('/health/ready')).details.database.embedded).toBe(true);
});

describeOnServer('an endpoint with no mode', () => {
  test('gets test messages until any replica has had a live source, and is then named once', async () => {
    const database = await freshDatabase();
    const service = await start({ shop, sandbox }, database);
    expect(await sendsTestByDefault(service)).toBe(true);

    await (await start({ live }, database)).stop();
    expect(await sendsTestByDefault(service)).toBe(false);
    await service.play('sandbox', envelope('subscription.active', { id: 'one more' }));
    const { data } = await service.get('/v1/endpoints');
    expect(data).toMatchObject([{ passed_over: true }, { passed_over: true }]);
    const named = () =>
      service.logs
        .filter(({ msg }) => /passed over/.test(String(msg)))
        .map((line) => line.endpoint_id);
    await until(() => expect(named().sort()).toEqual(data.map(({ id }) => id).sort()));

    await service.restart();
    expect(await sendsTestByDefault(service)).toBe(false);
  });

  test.each([
    { was: 'live and is now a test source', livemode: true, now: 'test', sends: false },
    { was: 'a test source and still is', livemode: false, now: 'test', sends: true },
    { was: 'there and is now gone', livemode: false, sends: false },
  ])(
    'if a source of format 1 was $was, gets test messages: $sends',
    async ({ livemode, now, sends }) => {
      const service = await start({ stripe: { TYPE: 'stripe', MODE: livemode ? 'live' : 'test' } });
      await service.play(
        'stripe',
        stripeEvent('invoice.paid', invoice('in_1', 'paid'), 0, { livemode }),
      );
      // The migration lists each source of format 1 like this.
      await service.sql('UPDATE tangguh.known_sources SET live = NULL');
      await changeSources(service, {
        sandbox,
        ...(now && { stripe: { TYPE: 'stripe', MODE: now } }),
      });
      expect(await sendsTestByDefault(service)).toBe(sends);
    },
  );
});
