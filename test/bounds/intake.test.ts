import { expect, test } from 'vitest';
import { until } from '../support/client.ts';
import { describeOnServer } from '../support/database.ts';
import { envelope } from '../support/events.ts';
import { useService } from '../support/service.ts';
import { holdRows, PROMPTLY_MS } from './held-rows.ts';

const service = useService({
  shop: { TYPE: 'envelope' },
  other: { TYPE: 'envelope' },
  suffixed: { TYPE: 'envelope', ORDER_ID_PATTERN: String.raw`^((?:\w+-?)+)/\d+$` },
});

const order = () => envelope('order.created', { id: crypto.randomUUID() });

async function promptly<Value>(work: Promise<Value>): Promise<Value> {
  const started = performance.now();
  const value = await work;
  expect(performance.now() - started).toBeLessThan(PROMPTLY_MS);
  return value;
}

async function expectOthersStored(): Promise<void> {
  const answers = Array.from({ length: 8 }, () => service.send('shop', order()));
  for (const { body } of await promptly(Promise.all(answers))) {
    expect(body).toMatchObject({ ok: true });
  }
}

describeOnServer('a duplicate of an event that is held', () => {
  test.each([
    ['locked', 'SELECT FROM tangguh.events WHERE event_id = $1 FOR UPDATE'],
    ['being pruned', 'UPDATE tangguh.events SET body = NULL WHERE event_id = $1'],
  ])('(%s) delays no other event', async (_, hold) => {
    const event = order();
    await service.play('shop', event);
    const release = await holdRows(service, hold, [event.event_id]);

    const imported = service.api('POST', '/v1/events/shop', event);
    await expectOthersStored();
    expect((await promptly(service.send('shop', event))).body).toMatchObject({ duplicate: true });
    await release();
    expect((await imported).body).toMatchObject({ duplicate: true });
  });

  test('waits alone for its outcome, and is then taken up again', async () => {
    const event = order();
    const id = [event.event_id];
    await service.play('shop', event);
    await service.sql(`UPDATE tangguh.outcomes SET status = 'failed' WHERE event_id = $1`, id);
    const lock = 'SELECT FROM tangguh.outcomes WHERE event_id = $1 FOR UPDATE';
    const release = await holdRows(service, lock, id);

    const refused = service.send('shop', event);
    await expectOthersStored();
    expect((await refused).status).toBe(503);

    const resent = service.send('shop', event);
    await expectOthersStored();
    await release();
    expect((await resent).status).toBe(200);
    await service.settled();
    const { status, receipts } = await service.get(`/v1/events/shop/${event.event_id}`);
    expect(status).not.toBe('failed');
    expect(receipts).toHaveLength(2);
  });

  test('by an insert that never commits is refused alone', async () => {
    const event = order();
    await holdRows(
      service,
      `INSERT INTO tangguh.events (received_at, notify, source, event_id, origin, answer, payload_hash, headers)
       VALUES (now(), true, 'shop', $1, 'webhook', 'queued', '', '{}')`,
      [event.event_id],
    );
    const refused = service.send('shop', event);
    await expectOthersStored();
    expect((await refused).status).toBe(503);
  });
});

describeOnServer("one source's held row", () => {
  test.each(['traffic', 'last_arrivals'])('of %s delays only its own counts', async (table) => {
    const requests = async (source: string) => {
      await promptly(service.get('/v1/rejections'));
      const sum = 'SELECT sum(requests)::int AS n FROM tangguh.traffic WHERE source = $1';
      return (await service.sql(sum, [source]))[0].n as number;
    };
    await service.play('shop', order());
    const before = { shop: await requests('shop'), other: await requests('other') };
    const lock = `SELECT FROM tangguh.${table} WHERE source = 'shop' FOR UPDATE`;
    const release = await holdRows(service, lock);

    await service.play('shop', order());
    await service.play('other', order());
    expect(await requests('other')).toBe(before.other + 1);
    await release();
    await until(async () => expect(await requests('shop')).toBe(before.shop + 1));
  });
});

test('an order id on which the pattern backtracks without end is read promptly', async () => {
  const ids = ['a'.repeat(30), 'a-1/2'];
  for (const id of ids) await promptly(service.play('suffixed', envelope('order.created', { id })));
  for (const id of [ids[0], 'a-1']) await service.get(`/v1/orders/${id}`);
});
