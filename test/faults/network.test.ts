import { expect, test } from 'vitest';
import { until } from '../support/client.ts';
import { describeOnServer, freshDatabase } from '../support/database.ts';
import { environmentOf } from '../support/environment.ts';
import { Relay } from '../support/relay.ts';
import { Service } from '../support/service.ts';
import { expectApplied, expectUnavailable, invoicePaid, SHOP } from './support/load.ts';

/** A service whose way to its database leads through a relay. */
async function behindRelay({ onTestFinished }) {
  const direct = (await freshDatabase()).DATABASE_URL!;
  const relay = await new Relay(Number(new URL(direct).port || 5432)).open();
  const DATABASE_URL = Object.assign(new URL(direct), { port: relay.port }).href;
  const service = new Service();
  onTestFinished(async () => {
    relay.close();
    await service.stop();
  });
  return { relay, service, start: () => service.start(environmentOf(SHOP, { DATABASE_URL })) };
}

const HARMS = ['cut', 'silence'] as const;
const CASES = HARMS.flatMap((harm) =>
  (['before', 'during', 'after'] as const).map((moment) => [harm, moment] as const),
);

describeOnServer('the way to the database fails', () => {
  test.concurrent.for(HARMS)('%s while idle: 503, and then it resumes', async (harm, context) => {
    const { relay, service, start } = await behindRelay(context);
    await start();
    await service.play('shop', invoicePaid());

    relay.fail(harm);
    const [sent, read, ready, live, metrics] = await Promise.all([
      service.send('shop', invoicePaid()),
      service.api('GET', '/v1/invoices'),
      service.fetch('/health/ready'),
      service.fetch('/health/live'),
      service.api('GET', '/metrics'),
    ]);
    expectUnavailable(sent);
    expectUnavailable(read);
    expect([ready.status, live.status]).toEqual([503, 200]);
    expect(metrics.text).toContain('webhook_database_up 0');

    relay.restore();
    await until(async () => expect((await service.fetch('/health/ready')).status).toBe(200));
    await service.play('shop', invoicePaid());
  });

  test.concurrent.for(CASES)('%s %s the commit of an event', async ([harm, moment], context) => {
    const { relay, service, start } = await behindRelay(context);
    await start();
    const event = invoicePaid();

    void relay.failAt(new RegExp(event.event_id), moment, harm);
    expectUnavailable(await service.send('shop', event));

    const resent = await service.send('shop', event);
    expect(resent.body).toMatchObject({ ok: true, duplicate: moment === 'after' });
    await expectApplied(service, [event.event_id]);
    expect((await service.get('/v1/events')).data).toHaveLength(1);
  });

  test.concurrent.for(CASES)('%s %s the end of a projection', async ([harm, moment], context) => {
    const { relay, service, start } = await behindRelay(context);
    await start();
    const event = invoicePaid();

    const sprung = relay.failAt(/finish_work/, moment, harm);
    await service.send('shop', event);
    await sprung;

    await until(() => expectApplied(service, [event.event_id]));
    expect((await service.get('/v1/invoices')).data).toMatchObject([{ revision: 1 }]);
  });

  test.concurrent('cut in the first migration: it starts', async (context) => {
    const { relay, service, start } = await behindRelay(context);
    await Promise.all([relay.failAt(/CREATE TABLE tangguh\.events/, 'after', 'cut'), start()]);
    await service.play('shop', invoicePaid());
  });
});
