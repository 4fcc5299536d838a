import { describe, expect, test } from 'vitest';
import { Random } from '../../chaos/random.ts';
import { LOCKS } from '../../src/platform/database/advisory-locks.ts';
import { Database } from '../../src/platform/database/database.ts';
import { until } from '../support/client.ts';
import { importEvents } from '../support/commands.ts';
import { describeOnServer } from '../support/database.ts';
import { at, envelope } from '../support/events.ts';
import { expectSameFromNothing } from '../support/from-nothing.ts';
import { useReplica, useService } from '../support/service.ts';

// The projector reads only what a batch can affect: the neighbours of a link, and the summary of a large
// order. These histories are made of few values, so that links, guesses and ties are as tangled as can be.

const SEEDS = Number(process.env.SEEDS ?? 1);
const SOURCES = { shop: { TYPE: 'envelope' }, bank: { TYPE: 'envelope' } };

interface Shape {
  events: number;
  ids: number;
  orders: number;
  /** How likely an event is to be about an invoice, and about an order. */
  invoices: number;
  ownEvents: number;
  /** How likely each unusual turn is. */
  odd: number;
}

function history(seed: number, name: string, shape: Shape): [string, object][] {
  const random = new Random(seed, name);
  const id = (kind: string, count: number) => `${name}-${seed}-${kind}${random.between(1, count)}`;
  const oddly = <Value>(value: Value) => (random.chance(shape.odd) ? value : undefined);
  const amount = () => random.pick([10, 10, 10, 25.5]);

  return Array.from({ length: shape.events }, () => {
    const seconds = random.between(0, 40) * 15;
    if (random.chance(shape.ownEvents)) {
      const order = {
        id: id('o', shape.orders),
        amount: random.pick([10, 200, 400]),
        currency: 'USD',
      };
      const word = oddly(random.pick(['paid', 'refunded', 'canceled'])) ?? 'created';
      return ['shop', envelope(`order.${word}`, order, seconds)];
    }
    const invoice = random.chance(shape.invoices);
    const resource = {
      id: id(invoice ? 'i' : 'p', shape.ids),
      amount: amount(),
      currency: oddly('EUR') ?? 'USD',
      order_id: oddly(null) === null ? null : id('o', shape.orders),
      customer_id: id('c', 2),
      amount_refunded: oddly(random.pick([0, 4, 10])),
      paid_at: oddly(at(seconds - 30)),
      [invoice ? 'payment_id' : 'invoice_id']: oddly(
        random.pick([null, id(invoice ? 'p' : 'i', shape.ids)]),
      ),
    };
    const type = invoice
      ? `invoice.${oddly('open') ?? 'paid'}`
      : `payment.${oddly(random.pick(['pending', 'refunded', 'disputed', 'reversed'])) ?? 'succeeded'}`;
    return [oddly('shop') ?? 'bank', envelope(type, resource, seconds)];
  });
}

const SHAPES: Record<string, Shape> = {
  'small orders': { events: 90, ids: 14, orders: 4, invoices: 0.5, ownEvents: 0.1, odd: 0.2 },
  'a crowd of equal sums': {
    events: 100,
    ids: 60,
    orders: 1,
    invoices: 0.5,
    ownEvents: 0.02,
    odd: 0.05,
  },
  'large orders of payments': {
    events: 130,
    ids: 90,
    orders: 2,
    invoices: 0,
    ownEvents: 0.04,
    odd: 0.1,
  },
  'a large order of invoices': {
    events: 70,
    ids: 60,
    orders: 1,
    invoices: 1,
    ownEvents: 0.04,
    odd: 0.1,
  },
};

async function check(service, replicas, name: string, maxAtOnce: number): Promise<void> {
  for (let seed = 1; seed <= SEEDS; seed++) {
    const events = history(seed, name, SHAPES[name]!);
    const random = new Random(seed, name);
    while (events.length > 0) {
      const burst = events.splice(0, random.between(1, maxAtOnce));
      await Promise.all(burst.map(([source, event]) => random.pick(replicas).send(source, event)));
      await service.settled();
    }
  }
  expect(
    await service.sql(
      `SELECT status, details FROM tangguh.outcomes WHERE status IN ('failed', 'quarantined')`,
    ),
  ).toEqual([]);
  await expectSameFromNothing(service);
}

describe('what is stored step by step equals what follows from nothing', () => {
  const service = useService(SOURCES);

  test.each(Object.keys(SHAPES))('for %s', (name) => check(service, [service], name, 12));

  test('for the time at which a large order was covered', async () => {
    const pay = (n: number) =>
      envelope('payment.succeeded', { id: `cover-${n}`, order_id: 'cover', amount: 1 }, n);
    const paidAt = async () => (await service.get('/v1/orders/cover')).paid_at;
    await service.play('shop', envelope('order.created', { id: 'cover', amount: 40 }));
    await importEvents(
      service,
      'bank',
      Array.from({ length: 39 }, (_, n) => pay(n + 1)),
    );
    expect(await paidAt()).toBeNull();
    await service.play('bank', pay(40));
    expect(Date.parse(await paidAt())).toBe(Date.parse(at(40)));
    await service.play('bank', pay(0));
    expect(Date.parse(await paidAt())).toBe(Date.parse(at(39)));
  });

  test('and a rebuild finds nothing to repair', async () => {
    for (let cursor; cursor !== null;) {
      const { body } = await service.api('POST', '/v1/rebuild', { check: true, cursor });
      expect(body.differences).toEqual([]);
      cursor = body.next_cursor;
    }
  });
});

describeOnServer('two replicas that project linked events at the same time miss no link', () => {
  const service = useService(SOURCES);
  const replica = useReplica(service);

  test.each(Object.keys(SHAPES))('for %s', (name) => check(service, [service, replica], name, 30));

  test('when one has searched for a link, but has not committed yet', async () => {
    const waiting = `SELECT FROM pg_locks JOIN pg_database d ON d.oid = database
      WHERE locktype = 'advisory' AND NOT granted AND datname = current_database()
      UNION ALL SELECT FROM tangguh.payments WHERE id = 'race'`;
    const money = { id: 'race', customer_id: 'racer', amount: 7 };
    await service.server!.app.get(Database).transaction(async (sql) => {
      // The invoice's transaction stops at the lock of its order, which comes after its search.
      await sql.query(`SELECT pg_advisory_xact_lock(${LOCKS.order}, hashtext('order//race'))`);
      await service.send('bank', envelope('invoice.paid', { ...money, order_id: 'race' }));
      await until(async () => expect(await sql.query(waiting)).toHaveLength(1));
      await replica.send('bank', envelope('payment.succeeded', money));
      await until(async () => expect(await sql.query(waiting)).toHaveLength(2));
    });
    await service.settled();
    expect(await service.get('/v1/payments/bank/race')).toMatchObject({ invoice_id: 'race' });
  });
});
