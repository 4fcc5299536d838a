import { beforeAll, describe, expect, test } from 'vitest';
import { announced } from './support/changes.ts';
import { command, importEvents, rebuild } from './support/commands.ts';
import { describeOnServer } from './support/database.ts';
import { envelope } from './support/events.ts';
import { useReplica, useService } from './support/service.ts';

const SOURCES = { shop: { TYPE: 'envelope' } };
const range = (length) => Array.from({ length }, (_, n) => n);

/** An order of 100 that two payments cover. Its id sorts before the one and after the other. */
const orderEvents = (n) => [
  envelope('payment.pending', { id: `a${n}`, order_id: `m${n}`, amount: 40 }, 1),
  envelope('order.created', { id: `m${n}`, amount: 100, note: n }),
  envelope('payment.succeeded', { id: `z${n}`, order_id: `m${n}`, amount: 60 }, 2),
  envelope('payment.succeeded', { id: `a${n}`, order_id: `m${n}`, amount: 40 }, 3),
];

describe('a rebuild', () => {
  const service = useService(SOURCES);
  const rows = (columns = 'to_jsonb(r)') =>
    service.sql(`SELECT ${columns} AS row FROM tangguh.resources r ORDER BY id, kind`);
  const states = () => rows(`to_jsonb(r) - '{seq,revision,changed_at,basis,unannounced}'::text[]`);
  const revisions = async () => (await rows('revision')).map(({ row }) => row);
  const named = (differences) =>
    [...new Set(differences.map((d) => `${d.id} ${d.problem}`))].sort();

  beforeAll(async () => {
    const unnamed = envelope('payment.succeeded', { id: 'lone', order_id: 'implied', amount: 1 });
    const long = range(2100).map((n) =>
      envelope('subscription.active', { id: 'long', [`key${n % 1500}`.slice(0, 5)]: n }, n),
    );
    const first = envelope('subscription.trialing', { id: 'long', customer_id: 'cus_1' }, -1);
    await importEvents(service, 'shop', [...range(200).flatMap(orderEvents), unnamed]);
    await importEvents(service, 'shop', [
      first,
      ...long,
      envelope('invoice.paid', { id: 'unrelated' }),
    ]);
  });

  test('touches nothing that is right', async () => {
    const before = await rows('xmin::text');
    expect(await command(service, 'rebuild', '--json')).toMatchObject({
      code: 0,
      json: { resources: 604, events: 2903, difference_count: 0 },
    });
    expect(await rows('xmin::text')).toEqual(before);
  });

  test('finds rows that were altered, deleted and inserted by hand, and then repairs them', async () => {
    const [right, revisionsBefore] = [await states(), await revisions()];
    await service.sql(`
      UPDATE tangguh.resources SET payment_status = 'unpaid' WHERE id = 'm1';
      UPDATE tangguh.resources SET status = 'failed' WHERE id IN ('a2', 'z2');
      UPDATE tangguh.resources SET order_id = 'm4' WHERE id = 'z3';
      DELETE FROM tangguh.resources WHERE id IN ('a5', 'implied', 'long');
      INSERT INTO tangguh.resources (kind, source, id, status, amount, order_id, revision, changed_at, ambiguous, basis, metadata, mode)
      VALUES ('payment', 'shop', 'forged', 'succeeded', 5, 'm6', 1, now(), false, '{}', '{}', 'live')`);
    const damaged = await rows();
    const problems = [
      'a2 altered',
      'a5 missing',
      'forged extra',
      'implied missing',
      'long missing',
      'm1 altered',
      'z2 altered',
      'z3 altered',
    ];

    const check = await command(service, 'rebuild', '--check');
    expect(check.code).toBe(1);
    expect(check.stdout).toContain('order m1: payment_status unpaid → paid\n');
    expect(check.stdout).toContain('found 8 differences');
    expect(await rows()).toEqual(damaged);

    const changes = announced(service);
    expect(named(await rebuild(service))).toEqual(problems);
    expect(await states()).toEqual(right);
    const raised = (await revisions()).map((revision, n) => revision - revisionsBefore[n]);
    expect(raised.filter(Boolean)).toEqual(Array(7).fill(1));
    expect(changes).toEqual([]);
    expect((await command(service, 'rebuild', '--check')).code).toBe(0);
  });

  test('finds movements that were altered, deleted and inserted by hand', async () => {
    const movements = () => service.sql('SELECT * FROM tangguh.movements ORDER BY id');
    const right = await movements();
    await service.sql(`
      UPDATE tangguh.movement_rows SET amount = 41 WHERE payment_id = 'a8';
      DELETE FROM tangguh.movement_rows WHERE payment_id = 'z9';
      INSERT INTO tangguh.movement_rows (occurred_at, id, event_seq, type, mode, source, invoice_id, amount)
      VALUES (now(), gen_random_uuid(), 1, 'payment', 'live', 'shop', 'invented', 5)`);

    const check = await command(service, 'rebuild', '--check');
    expect(check.stdout).toContain('payment shop/a8: movements 1 wrong, 1 missing\n');
    expect(named(await rebuild(service))).toEqual(['a8 altered', 'invented extra', 'z9 altered']);
    expect(await movements()).toEqual(right);
  });

  test('writes messages when asked to', async () => {
    await service.sql(`UPDATE tangguh.resources SET status = 'canceled' WHERE id = 'm7'`);
    const changes = announced(service);
    await rebuild(service, { notify: true });
    expect(changes).toEqual(['order m7']);
  });

  test('needs only the events, can be left halfway, and lowers no revision', async () => {
    const [right, revisionsBefore] = [await states(), await revisions()];
    await service.sql('TRUNCATE tangguh.resources, tangguh.outcomes');
    for (let cursor, added = 0; added === 0;) {
      const { body } = await service.api('POST', '/v1/rebuild', { cursor });
      [cursor, added] = [body.next_cursor, body.differences.length];
    }
    const halfway = await states();
    expect(halfway.length).toBeLessThan(right.length);
    expect(right).toEqual(expect.arrayContaining(halfway));

    await rebuild(service);
    expect(await states()).toEqual(right);
    expect(await revisions()).toEqual(revisionsBefore.map((revision) => revision + 1));
  });

  test('stops before it loses a resource whose facts and body are both gone', async () => {
    await service.sql(`
      WITH lost AS (DELETE FROM tangguh.outcomes WHERE resource_id = 'lone' RETURNING seq)
      UPDATE tangguh.events SET body = NULL WHERE seq IN (TABLE lost)`);
    await expect(rebuild(service)).rejects.toThrow(/from a backup/);
    await service.get('/v1/payments/shop/lone');
  });
});

describeOnServer('a rebuild under live traffic', () => {
  const service = useService(SOURCES);
  const replica = useReplica(service);

  test('sees no difference at any time, and leaves none', async () => {
    const events = range(120).flatMap((n) =>
      orderEvents(n % 12).map((event) => ({
        ...event,
        resource: { ...event.resource, amount: n },
      })),
    );
    const traffic = { running: true };
    const sent = Promise.all(
      range(8).map(async (lane) => {
        const sender = lane % 2 ? service : replica;
        for (let event; (event = events.pop());) await sender.send('shop', event);
      }),
    ).finally(() => (traffic.running = false));

    let rounds = 0;
    for (; traffic.running; rounds++) {
      expect(await rebuild(replica, { check: rounds % 2 === 1 })).toEqual([]);
    }
    await sent;
    await service.settled();
    expect(rounds).toBeGreaterThan(2);
    expect(await rebuild(service, { check: true })).toEqual([]);
    expect((await service.get('/v1/stats')).events.failed).toBe(0);
  });
});
