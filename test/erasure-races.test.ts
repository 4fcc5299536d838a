import pg from 'pg';
import { expect, onTestFinished, test } from 'vitest';
import { LOCKS } from '../src/platform/database/advisory-locks.ts';
import { deliveriesOf, drained, subscribe } from './delivery/receiver.ts';
import { holdLock } from './faults/support/locks.ts';
import { until } from './support/client.ts';
import { rebuild } from './support/commands.ts';
import { describeOnServer } from './support/database.ts';
import { erase, tablesWith } from './support/erasure.ts';
import { envelope } from './support/events.ts';
import { mockStripe } from './support/providers/mock-apis.ts';
import { useMock } from './support/providers/mock-server.ts';
import { becomes } from './support/providers/shortcuts.ts';
import { stripeEvent, stripePayment, subscription } from './support/providers/stripe.ts';
import { useReplica, useService } from './support/service.ts';

const api = await useMock(mockStripe('rk_1'));

describeOnServer('an erasure among other work', () => {
  const service = useService({
    shop: { TYPE: 'envelope' },
    stripe: { TYPE: 'stripe', API_URL: api.url, API_KEY: 'rk_1' },
  });
  const replica = useReplica(service);

  /** Runs a statement before each row that `change` describes, until the returned function is called. */
  async function before(change: string, condition: string, statement: string) {
    await service.sql(`
      CREATE FUNCTION public.interfere() RETURNS trigger LANGUAGE plpgsql
        AS $$ BEGIN ${statement}; RETURN NEW; END $$;
      CREATE TRIGGER interfere BEFORE ${change} FOR EACH ROW WHEN (${condition})
        EXECUTE FUNCTION public.interfere()`);
    const remove = async () =>
      void (await service.sql('DROP FUNCTION IF EXISTS public.interfere CASCADE'));
    onTestFinished(remove);
    return remove;
  }

  const waitingFor = (condition: string) =>
    until(async () =>
      expect(
        await service.sql(`SELECT FROM pg_locks JOIN pg_stat_activity USING (pid)
        WHERE NOT granted AND datname = current_database() AND ${condition}`),
      ).not.toEqual([]),
    );

  /** Stops the transaction that makes a change, with all its locks, until `release` is called. */
  async function pause(change: string, condition: string) {
    const holder = new pg.Client(service.environment.DATABASE_URL);
    await holder.connect();
    await holder.query('SELECT pg_advisory_lock(1)');
    const wait = 'SET LOCAL lock_timeout = 0; PERFORM pg_advisory_xact_lock_shared(1)';
    await before(change, condition, wait);
    const release = () => holder.end();
    onTestFinished(release);
    return { release, reached: () => waitingFor('classid = 0 AND objid = 1') };
  }

  test('an event that another replica is projecting leaves no message with its text', async () => {
    const receiver = await subscribe(service, { event_types: ['*', 'raw.*'], enabled: false });
    const paused = await pause('INSERT ON tangguh.resources', `NEW.id = 'claimed'`);
    await replica.send('shop', envelope('order.paid', { id: 'claimed', note: 'of-claimed' }));
    await paused.reached();
    const erasing = erase(service, { order_id: 'claimed' });
    await waitingFor(`locktype = 'transactionid'`);
    await paused.release();

    expect((await erasing).messages).toBeGreaterThan(1);
    expect(await tablesWith(service, 'of-claimed')).toEqual([]);
    expect(await deliveriesOf(service, receiver, '&status=pending')).toEqual([]);
  });

  test('links count although the events that make them are still waiting', async () => {
    const of = (id: string, more: object, seconds = 0) =>
      envelope('payment.succeeded', { id, amount: 5, note: 'of-linked', ...more }, seconds);
    const strangers = { note: 'of-stranger', customer_id: 'other' };
    await service.play(
      'shop',
      of('early', {}),
      of('passes', { customer_id: 'other' }),
      of('passed', strangers, 5),
    );
    const resume = await before(
      'INSERT ON tangguh.work',
      'true',
      `NEW.retry_at := now() + interval '55 s'`,
    );
    for (const event of [
      envelope('order.created', { id: 'linked', note: 'of-linked' }),
      of('own', { customer_id: 'linked', order_id: 'linked' }),
      of('early', { order_id: 'linked' }, 1),
      of('passes', { customer_id: 'linked' }, 1),
      of('passed', { customer_id: 'linked' }, 1),
      of('gift', { order_id: 'linked', ...strangers }),
      of('gift', { order_id: 'linked', note: strangers.note }, 1),
    ]) {
      await replica.send('shop', event);
    }
    expect(await erase(service, { customer_id: 'linked' })).toMatchObject({ resources: 4 });
    expect(await service.sql('SELECT FROM tangguh.work')).toHaveLength(7);
    expect(await tablesWith(service, 'of-linked')).toEqual([]);

    await resume();
    await service.sql('UPDATE tangguh.work SET retry_at = NULL');
    await service.settled();
    expect(await service.get('/v1/orders/linked')).toMatchObject({ amount_paid: '15' });
    for (const id of ['passed', 'gift']) {
      const { metadata } = await service.get(`/v1/payments/shop/${id}`);
      expect(metadata).toEqual({ note: 'of-stranger' });
    }
  });

  test('an answer that is being stored when the erasure begins is erased', async () => {
    const own = { customer: 'storing', metadata: { note: 'of-storing' } };
    api.objects.put(stripePayment('storing').intent('succeeded', own));
    const paused = await pause('INSERT ON tangguh.events', `NEW.origin = 'lookup'`);
    await replica.api('POST', '/v1/payments/stripe/pi_storing/reconcile');
    await paused.reached();
    const erasing = erase(service, { customer_id: 'storing' });
    await waitingFor(`classid = ${LOCKS.erasure}`);
    await paused.release();
    await erasing;
    await becomes(service, 'payments/stripe/pi_storing', { status: 'succeeded' });
    expect(await tablesWith(service, 'of-storing')).toEqual([]);
  });

  test('what comes while it runs is erased too: a webhook, a resend and a replay', async () => {
    const first = envelope('order.created', { id: 'busy', amount: 5, note: 'of-busy' });
    await service.play('shop', first);
    const paused = await pause('UPDATE ON tangguh.events', 'true');
    const erasing = erase(service, { order_id: 'busy' });
    await paused.reached();
    await replica.send('shop', { ...first, resource: { ...first.resource, amount: 6 } });
    const payment = { id: 'busy', order_id: 'busy', amount: 5, note: 'of-busy' };
    await replica.send('shop', envelope('payment.succeeded', payment));
    const replaying = replica.api('POST', `/v1/events/shop/${first.event_id}/replay`);
    await waitingFor(`locktype = 'transactionid'`);
    await paused.release();
    await Promise.all([erasing, replaying]);
    await becomes(service, 'orders/busy', { payment_status: 'paid' });
    expect(await tablesWith(service, 'of-busy')).toEqual([]);
  });

  test("a delivery that is under way is not tried again, and its endpoint's answer is not kept", async () => {
    const receiver = await subscribe(service, { event_types: ['invoice.paid'] }, 'hang');
    const invoice = { id: 'leased', customer_id: 'leased', note: 'of-leased' };
    await replica.play('shop', envelope('invoice.paid', invoice));
    const [{ response, text }] = await receiver.got(1);
    await erase(service, { customer_id: 'leased' });
    response.writeHead(500).end(text);
    const leases = `SELECT FROM tangguh.lanes WHERE leased <> '{}'`;
    await until(async () => expect(await service.sql(leases)).toEqual([]));
    expect(await deliveriesOf(service, receiver)).toMatchObject([{ status: 'dead' }]);
    expect(await tablesWith(service, 'of-leased')).toEqual([]);
  });

  test.each([
    ['event', `SELECT FROM tangguh.outcomes WHERE resource_id = 'held_event' FOR UPDATE`],
    ['order', `SELECT FROM tangguh.resources WHERE id = 'held_order' FOR UPDATE`],
    ['message', `SELECT FROM tangguh.messages WHERE resource_id = 'held_message' FOR UPDATE`],
    ['import', `SELECT pg_advisory_xact_lock_shared(${LOCKS.erasure}, 0)`],
    ['table', 'LOCK tangguh.receipts'],
  ])('it gives way to a lock, and then completes: %s', async (name, lock) => {
    const [id, note] = [`held_${name}`, `of-held-${name}`];
    const receiver = await subscribe(service, { event_types: ['order.*'] });
    await service.play('shop', envelope('order.paid', { id, amount: 5, note }));
    await drained(service, receiver);

    const release = await holdLock(service.environment.DATABASE_URL!, lock);
    const erasing = service.api('POST', '/v1/erasures', { order_id: id });
    const waits = `SELECT DISTINCT xact_start::text FROM pg_stat_activity
      WHERE datname = current_database() AND wait_event_type = 'Lock'`;
    const tries = new Set<string>();
    await until(async () => {
      for (const { xact_start } of await service.sql(waits)) tries.add(xact_start);
      expect(tries.size).toBeGreaterThan(1);
    }, 3000);
    await release();

    expect(await erasing).toMatchObject({ status: 200, body: { events: 1 } });
    expect(await tablesWith(service, note)).toEqual([]);
  });

  test.each(['events', 'resources', 'receipts', 'messages'])(
    'if it is cut off at %s, repeating it completes it',
    async (table) => {
      const receiver = await subscribe(service, { event_types: ['*', 'raw.*'] });
      const [id, note] = [`cut_${table}`, `of-cut-${table}`];
      const payment = envelope('payment.succeeded', { id, amount: 5, note });
      await service.play(
        'shop',
        payment,
        { ...payment, resource: { id, amount: 6, note } },
        // Only this body says whose the payment is, and only the next that the subscription has to do with it.
        envelope('payment.updated', { id, customer_id: id, currency: note }),
        envelope('subscription.active', { id, payment: { id }, note }),
      );
      await drained(service, receiver);

      const mend = await before(`UPDATE ON tangguh.${table}`, 'true', 'RAISE disk_full');
      expect((await service.api('POST', '/v1/erasures', { customer_id: id })).status).toBe(503);
      await mend();
      expect(await tablesWith(service, note)).toContain(table);
      await erase(replica, { customer_id: id });
      expect(await tablesWith(service, note)).toEqual([]);
      expect(await service.sql('SELECT FROM tangguh.erasures WHERE tag_key IS NOT NULL')).toEqual(
        [],
      );
    },
  );

  test('a status that only metadata decided stays, although the erasure was cut off in between', async () => {
    const update = (status: string, step: string, previous_attributes: object) => {
      const object = subscription('split', status, { customer: 'split', metadata: { step } });
      return stripeEvent('customer.subscription.updated', {}, 0, {
        data: { object, previous_attributes },
      });
    };
    const last = update('active', 'third', { status: 'past_due', metadata: { step: 'second' } });
    await service.play(
      'stripe',
      update('past_due', 'second', { status: 'active', metadata: { step: 'first' } }),
      // This body fills the first transaction.
      stripeEvent('customer.updated', { id: 'split', object: 'customer', x: 'x'.repeat(4.2e6) }),
      last,
    );
    const isLast = `NEW.event_id = '${last.id}'`;
    const mend = await before('UPDATE ON tangguh.events', isLast, 'RAISE disk_full');
    expect((await service.api('POST', '/v1/erasures', { customer_id: 'split' })).status).toBe(503);
    await mend();
    expect(await erase(replica, { customer_id: 'split' })).toMatchObject({ events: 1 });
    expect(await service.get('/v1/subscriptions/stripe/split')).toMatchObject({
      status: 'active',
      ambiguous: false,
    });
    expect(await rebuild(service)).toEqual([]);
  });
});
