import { describe, expect, onTestFinished, test } from 'vitest';
import { ResourceWriter } from '../../src/domain/projection/resource-writer.ts';
import { Client, until } from '../support/client.ts';
import { describeOnServer, freshDatabase } from '../support/database.ts';
import { environmentOf } from '../support/environment.ts';
import { envelope } from '../support/events.ts';
import { Program } from '../support/process.ts';
import { Service, useReplica, useService } from '../support/service.ts';
import {
  deliveriesOf,
  drained,
  newestDelivery,
  publish,
  PUBLISH_MANY,
  Receiver,
  subscribe,
} from './receiver.ts';

describe('one replica', () => {
  const service = useService({}, { DELIVERY_TIMEOUT: '10m' });

  test('10,000 deliveries for an endpoint that hangs hold up no other', async () => {
    const hanging = await subscribe(service, { event_types: ['slow.*'] }, 'hang');
    const healthy = await subscribe(service, { event_types: ['parcel.*'] });
    for (let n = 0; n < 10; n++) await service.sql(PUBLISH_MANY, ['slow.sent', 1000]);
    await hanging.got(32);

    await publish(service);
    await newestDelivery(service, healthy, { status: 'delivered' });
    expect(hanging.requests).toHaveLength(32);
    expect((await service.get('/v1/stats')).backlogs.deliveries.size).toBe(10_000);
  });

  test('nor do so many hanging endpoints that they would take every socket', async () => {
    const options = { event_types: ['slow.*'], max_concurrency: 200 };
    const hanging = [];
    for (let n = 0; n < 6; n++) hanging.push(await subscribe(service, options, 'hang'));
    const healthy = await subscribe(service, { event_types: ['parcel.*'] }, 'hang');
    await service.sql(PUBLISH_MANY, ['slow.sent', 300]);
    await until(() => expect(hanging.every(({ requests }) => requests.length >= 146)).toBe(true));

    await service.sql(PUBLISH_MANY, ['parcel.sent', 32]);
    await healthy.got(32);
  });

  test('stopping waits for an attempt under way, and cuts one that takes too long', async () => {
    const quick = await subscribe(service, {}, 'hang');
    const slow = await subscribe(service, {}, 'hang');
    await publish(service);
    const [[{ response }]] = await Promise.all([quick.got(1), slow.got(1)]);

    let stopped = false;
    void service.stop().then(() => (stopped = true));
    await until(() => expect(fetch(`${service.url}/health/live`)).rejects.toThrow());
    response.end();
    await until(() =>
      expect(service.logs.findLast((l) => l.msg === 'attempt')).toMatchObject({
        endpoint_id: quick.id,
      }),
    );
    await until(() => {
      service.clock.advance(5000);
      expect(stopped).toBe(true);
    });

    slow.reply = 200;
    await service.start();
    await newestDelivery(service, quick, { status: 'delivered', attempt_count: 1 });
    expect((await newestDelivery(service, slow, { status: 'delivered' })).attempts).toMatchObject([
      { error: 'Tangguh stopped before an answer came' },
      { status_code: 200 },
    ]);
  });
});

describeOnServer('two replicas', () => {
  const first = useService({ shop: { TYPE: 'envelope' } }, { DELIVERY_TIMEOUT: '10m' });
  const second = useReplica(first);
  const attemptsOf = (service: Service, { id }: Receiver) =>
    service.logs.filter((l) => l.endpoint_id === id);

  test('they share the work, and send each delivery once', async () => {
    const receivers = [await subscribe(first), await subscribe(second), await subscribe(first)];
    await Promise.all(
      [first, second].map(async (service) => {
        for (let n = 0; n < 60; n++) await publish(service);
      }),
    );
    for (const receiver of receivers) {
      await drained(first, receiver);
      expect(new Set((await receiver.got(120)).map(({ body }) => body.event_id)).size).toBe(120);
    }
    for (const service of [first, second])
      expect(attemptsOf(service, receivers[0])).not.toEqual([]);
  });

  test('max_concurrency holds for both together', async () => {
    const receiver = await subscribe(first, { max_concurrency: 3 }, 'hang');
    for (let n = 0; n < 12; n++) await publish(n % 2 ? first : second);
    for (let answered = 0; answered < 12; answered++) {
      (await receiver.got(Math.min(12, answered + 3)))[answered].response.end();
    }
    await drained(first, receiver);
  });

  test('rate_limit holds for both together', async () => {
    const receiver = await subscribe(first, { rate_limit: 20 }, 'hang');
    for (let n = 0; n < 25; n++) await publish(n % 2 ? first : second);
    await receiver.got(25);

    // A lease ends a fixed time after its claim, so leases tell when attempts were let go.
    const [{ ends }] = await first.sql(
      `SELECT leased_until AS ends FROM tangguh.lanes JOIN tangguh.endpoints ON seq = endpoint WHERE id = $1`,
      [receiver.id],
    );
    const times = (ends as string[]).map(Number).sort();
    for (let at = 20; at < 25; at++)
      expect(times[at] - times[at - 20]).toBeGreaterThanOrEqual(1000);
  });

  test('creating an endpoint waits for a change that was written without it', async () => {
    const order: string[] = [];
    const gate = { reached: false, open: () => undefined as void };
    const opened = new Promise<void>((resolve) => (gate.open = resolve));
    for (const service of [first, second]) {
      service.server!.app.get(ResourceWriter).listen(async () => {
        gate.reached = true;
        await opened;
        order.push('change');
      });
    }
    await first.send('shop', envelope('order.paid', { id: 'racing' }));
    await until(() => expect(gate.reached).toBe(true));

    const created = subscribe(second).then(() => order.push('endpoint'));
    const waiting = `SELECT FROM pg_stat_activity WHERE wait_event = 'advisory' AND datname = current_database()`;
    await until(async () => expect(await first.sql(waiting)).toHaveLength(1));
    gate.open();
    await created;
    expect(order).toEqual(['change', 'endpoint']);
  });
});

describeOnServer('a replica that is lost', () => {
  /** Starts a replica with an attempt under way, then one whose clock is past that attempt's lease. */
  async function lease(start: (environment: Record<string, string>) => Promise<Client>) {
    const environment = environmentOf({}, { ...(await freshDatabase()), DELIVERY_TIMEOUT: '10m' });
    const survivor = new Service();
    onTestFinished(() => survivor.stop());
    const holder = await start(environment);
    const receiver = await new Receiver('hang').listen();
    const endpoint = (await holder.api('POST', '/v1/endpoints', { url: receiver.url })).body;
    await publish(holder);
    await receiver.got(1);
    await survivor.start(environment);
    return { receiver, endpoint, survivor };
  }

  test('killed mid-attempt, it loses no delivery', async () => {
    let program!: Program;
    const { receiver, endpoint, survivor } = await lease(async (environment) => {
      program = new Program(['serve'], environment);
      return new Client(await program.ready());
    });
    await program.stop('SIGKILL');
    receiver.reply = 200;
    survivor.clock.advance(11 * 60_000);

    expect(
      (await newestDelivery(survivor, endpoint, { status: 'delivered' })).attempts,
    ).toMatchObject([
      { number: 1, status_code: null, error: expect.stringContaining('no outcome was recorded') },
      { number: 2, status_code: 200 },
    ]);
    const [one, two] = await receiver.got(2);
    expect(two.body).toEqual({ ...one.body, delivery_attempt: 2 });
  });

  test("having outlived its lease, it cannot overwrite a later attempt's result", async () => {
    const late = new Service();
    const { receiver, endpoint, survivor } = await lease((environment) => late.start(environment));
    survivor.clock.advance(11 * 60_000);
    const [stale, current] = await receiver.got(2);

    stale.response.writeHead(410).end();
    await late.stop();
    expect(late.logs).toContainEqual(expect.objectContaining({ msg: 'attempt', status: 410 }));
    expect(await deliveriesOf(survivor, endpoint)).toMatchObject([
      { status: 'pending', attempt_count: 1 },
    ]);
    expect(await survivor.sql('SELECT cardinality(leased) FROM tangguh.lanes')).toEqual([
      { cardinality: 1 },
    ]);

    current.response.end();
    const { attempts } = await newestDelivery(survivor, endpoint, { status: 'delivered' });
    expect(attempts.map(({ status_code }) => status_code)).toEqual([null, 200]);
    expect(await survivor.get(`/v1/endpoints/${endpoint.id}`)).toMatchObject({ enabled: true });
  });
});
