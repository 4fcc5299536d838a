import { expect, onTestFinished, test, vi } from 'vitest';
import { ClockSync } from '../../src/platform/database/clock-sync.ts';
import { deliveriesOf, drained, publish, subscribe } from '../delivery/receiver.ts';
import { Client, until } from '../support/client.ts';
import { describeOnServer, freshDatabase } from '../support/database.ts';
import { environmentOf } from '../support/environment.ts';
import { envelope } from '../support/events.ts';
import { queryOnce } from '../support/postgres.ts';
import { Service } from '../support/service.ts';

const HOUR = 3_600_000;
const SHOP = { shop: { TYPE: 'envelope' } };

const expectNear = (time: number, expected: number) =>
  expect(Math.abs(time - expected)).toBeLessThan(15_000);

/** Sends an event as a sender does whose clock shows `time`. */
function sendAt(service: Service, time: number, event = envelope('order.created', { id: 'one' })) {
  const sender = new Client(service.url, service.sources, {
    seconds: () => Math.floor(time / 1000),
  });
  return sender.send('shop', event);
}

describeOnServer('a database whose clock jumps', () => {
  /** Starts two replicas on a database whose `clock_timestamp` is shadowed by one that can be set. */
  async function start() {
    const { DATABASE_URL: url } = await freshDatabase();
    await queryOnce(
      url,
      `CREATE TABLE public.clock_error AS SELECT 0::float8 AS ms;
       CREATE FUNCTION public.clock_timestamp() RETURNS timestamptz LANGUAGE sql
       AS $$ SELECT pg_catalog.clock_timestamp() + ms * interval '1 ms' FROM public.clock_error $$;
       ALTER DATABASE ${new URL(url).pathname.slice(1)} SET search_path = public, pg_catalog`,
    );
    const replicas = [new Service(), new Service()];
    for (const replica of replicas) {
      await replica.start(environmentOf(SHOP, { DATABASE_URL: url, DELIVERY_TIMEOUT: '1m' }));
      onTestFinished(() => replica.stop());
    }
    const moveDatabase = (ms: number) =>
      queryOnce(url, 'UPDATE public.clock_error SET ms = $1', [ms]);
    const setError = async (ms: number) => {
      await moveDatabase(ms);
      await until(async () => {
        await Promise.all(replicas.map(({ server }) => server!.app.get(ClockSync).measure()));
        for (const { clock } of replicas) expectNear(clock.skew(), -ms);
      });
    };
    return { replicas, moveDatabase, setError };
  }

  test('a jump either way doubles no attempt under way, and holds up no delivery', async () => {
    const { replicas, setError } = await start();
    const [first] = replicas;
    const receiver = await subscribe(first, { rate_limit: 20 }, 'hang');
    for (const error of [7 * HOUR, -7 * HOUR]) {
      const before = receiver.requests.length;
      await publish(first);
      await receiver.got(before + 1);
      await setError(error);
      // Each replica polls while the first attempt's lease looks wrong.
      for (const replica of replicas) {
        await replica.api('PATCH', `/v1/endpoints/${receiver.id}`, { enabled: true });
        await publish(replica);
      }
      for (const { response } of (await receiver.got(before + 3)).slice(before)) response.end();
      await drained(first, receiver);
    }
    const deliveries = await deliveriesOf(first, receiver);
    expect(deliveries.map(({ attempt_count }) => attempt_count)).toEqual([1, 1, 1, 1, 1, 1]);
  });

  test('good signatures pass, and messages are then signed by the time that senders have', async () => {
    const { replicas, setError } = await start();
    const [service, other] = replicas;
    await setError(-7 * HOUR);
    await other.stop();
    expect((await sendAt(service, Date.now() - 3 * HOUR)).body.reason).toBe('stale_timestamp');
    expect((await sendAt(service, Date.now())).body.reason).toBe('queued');

    const receiver = await subscribe(service, { event_types: ['parcel.*'] });
    await publish(service);
    const [{ headers }] = await receiver.got(1);
    expectNear(Number(headers['webhook-timestamp']) * 1000, Date.now());
    expectNear(
      Date.parse((await service.get('/v1/events')).data[0].received_at),
      Date.now() - 7 * HOUR,
    );
  });

  test('a machine that was suspended dates its first event by the right time', async () => {
    const { replicas, moveDatabase } = await start();
    const [service] = replicas;
    // To the process, a suspension moves every clock but the monotonic one.
    await moveDatabase(48 * HOUR);
    const realNow = Date.now;
    const woken = vi.spyOn(Date, 'now').mockImplementation(() => realNow() + 48 * HOUR);
    onTestFinished(() => woken.mockRestore());

    const occurred_at = new Date(Date.now()).toISOString();
    const event = envelope('order.created', { id: 'woken' }, 0, { occurred_at });
    expect((await sendAt(service, Date.now(), event)).body.reason).toBe('queued');
    const { received_at } = await service.get(`/v1/events/shop/${event.event_id}`);
    expectNear(Date.parse(received_at), Date.now());
  });
});
