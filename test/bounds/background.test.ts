import { expect, test } from 'vitest';
import { pruneMessages } from '../../src/delivery/sql/prune-messages.ts';
import { pruneBodies } from '../../src/ingestion/sql/prune-log.ts';
import { Database } from '../../src/platform/database/database.ts';
import { until } from '../support/client.ts';
import { describeOnServer } from '../support/database.ts';
import { mockXendit } from '../support/providers/mock-apis.ts';
import { useMock } from '../support/providers/mock-server.ts';
import { useService } from '../support/service.ts';
import { holdRows } from './held-rows.ts';

const API_KEY = 'key';
const api = await useMock(mockXendit(API_KEY));
const source = { TYPE: 'xendit', API_URL: api.url, API_KEY };
const service = useService({ first: source, second: source });

const reconcile = (order: string) => service.api('POST', `/v1/orders/${order}/reconcile`);

test('endless answers share one limit, and the one that is left may use all of it', async () => {
  const errors = async () =>
    (await service.sql(`SELECT last_error FROM tangguh.lookups WHERE id ^@ 'endless'`)).map(
      ({ last_error }) => last_error,
    );
  api.misbehave('endless', 'endless');
  await reconcile('endless');
  await until(async () =>
    expect(await errors()).toContainEqual(expect.stringContaining('too many large answers')),
  );
  await until(async () =>
    expect(await errors()).toContainEqual(expect.stringContaining('larger than 32 MiB')),
  );
  api.recover();
  await service.sql(`DELETE FROM tangguh.lookups WHERE id ^@ 'endless'`);
});

describeOnServer('lookups', () => {
  test("start although a sweep's row is held", async () => {
    await holdRows(service, `SELECT FROM tangguh.lookups WHERE source = 'first' FOR UPDATE`);
    await service.restart();
    await reconcile('after-restart');
    await until(() => expect(api.callsTo('after-restart')).not.toEqual([]), 5000);
  });

  test("take one connection while their source's rate limit is held", async () => {
    await holdRows(service, `SELECT FROM tangguh.api_turns WHERE source = 'first' FOR UPDATE`);
    await Promise.all(['held-1', 'held-2', 'held-3'].map(reconcile));
    let most = 0;
    await until(async () => {
      const waiting = await service.sql(
        `SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'
         AND query LIKE '%reserve_request_slot%'`,
      );
      most = Math.max(most, waiting.length);
      expect(service.logs).toContainEqual(
        expect.objectContaining({ source: 'first', details: expect.stringContaining('locked') }),
      );
    });
    expect(most).toBe(1);
  });
});

test('a step of pruning ends early for the bytes that it deletes', async () => {
  const database = service.server!.app.get(Database);
  const large = `FROM generate_series(1, 5) n, repeat('x', ${11 * 2 ** 20}) body`;
  // Uncompressed, these take as much room as bodies that cannot be compressed.
  await service.sql(`
    ALTER TABLE tangguh.events ALTER body SET STORAGE EXTERNAL;
    ALTER TABLE tangguh.messages ALTER resource SET STORAGE EXTERNAL;
    INSERT INTO tangguh.events (seq, received_at, notify, source, event_id, origin, answer, payload_hash, headers, body)
    SELECT -n, '2001-01-01', false, 'old', n, 'api', 'ignored', '', '{}', body::bytea ${large};
    INSERT INTO tangguh.outcomes (seq, received_at, processed_at, source, event_id, status)
    SELECT seq, received_at, received_at, source, event_id, 'ignored' FROM tangguh.events WHERE seq < 0;
    INSERT INTO tangguh.messages (created_at, deliveries, event_id, event_type, resource)
    SELECT '2001-01-01', 0, n, 'old', body ${large}`);

  const kept = () => service.sql('SELECT FROM tangguh.events WHERE seq < 0 AND body IS NOT NULL');
  expect(await database.call(pruneBodies, '2002-01-01')).toEqual([{ more: true }]);
  expect(await kept()).toHaveLength(2);
  expect(await database.call(pruneBodies, '2002-01-01')).toEqual([{ more: false }]);
  expect(await kept()).toHaveLength(0);

  const [first] = await database.call(pruneMessages, '2002-01-01', '0');
  const [second] = await database.call(pruneMessages, '2002-01-01', first.next!);
  expect([first.removed, second.removed]).toEqual([3, 2]);
});
