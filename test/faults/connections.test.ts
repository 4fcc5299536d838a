import { expect, onTestFinished, test, vi } from 'vitest';
import { asCaller, BACKGROUND } from '../../src/platform/database/caller.ts';
import { Database } from '../../src/platform/database/database.ts';
import { publish, subscribe } from '../delivery/receiver.ts';
import { until } from '../support/client.ts';
import { describeOnServer } from '../support/database.ts';
import { ADMIN_TOKEN } from '../support/environment.ts';
import { queryOnce } from '../support/postgres.ts';
import { useService } from '../support/service.ts';
import { expectUnavailable, invoicePaid, SHOP } from './support/load.ts';
import { holdLock } from './support/locks.ts';

const POOL_SIZE = 4;

describeOnServer('a pool of four', () => {
  const service = useService(SHOP, { DATABASE_POOL_SIZE: String(POOL_SIZE) });
  const url = () => service.environment.DATABASE_URL!;
  const sessions = (condition = 'true') =>
    queryOnce(
      url(),
      `SELECT pid FROM pg_stat_activity
       WHERE datname = current_database() AND application_name = 'tangguh' AND ${condition}`,
    );

  test('tries again for a caller that asks for it, but only for as long as that says', async () => {
    await holdLock(url(), 'SELECT pg_advisory_xact_lock(1)');
    let tries = 0;
    const locking = asCaller({ ...BACKGROUND, lockMs: 10, retryMs: 500 }, () =>
      service.server!.app.get(Database).connection((sql) => {
        tries++;
        return sql.query('SELECT pg_advisory_xact_lock(1)');
      }),
    );
    await expect(locking).rejects.toMatchObject({ why: 'locked' });
    expect(tries).toBeGreaterThan(1);
  });

  test('serves senders and endpoints while readers wait for a locked table', async () => {
    const receiver = await subscribe(service, { event_types: ['parcel.sent'] });
    const release = await holdLock(url(), 'LOCK tangguh.resources');
    const reads = Promise.all(Array.from({ length: 40 }, () => service.api('GET', '/v1/invoices')));
    const seen = new Set<number>();
    let done = false;
    void reads.finally(() => (done = true));

    await queryOnce(url(), `SELECT tangguh.publish('parcel.sent', '{}')`);
    do {
      expect((await service.send('shop', invoicePaid())).status).toBe(202);
      expect((await service.fetch('/health/ready')).status).toBe(200);
      for (const { pid } of await sessions()) seen.add(pid);
    } while (!done);
    await receiver.got(1);

    for (const answer of await reads) expectUnavailable(answer);
    // No connection was given up on and replaced.
    expect(seen.size).toBeLessThanOrEqual(POOL_SIZE);
    await release();
    await service.settled();
    await publish(service);
    await receiver.got(2);
  });

  test('cancels the statement of a reader that has gone', async () => {
    await holdLock(url(), 'LOCK tangguh.resources');
    const controller = new AbortController();
    const headers = { authorization: `Bearer ${ADMIN_TOKEN}` };
    const read = service.fetch('/v1/orders', { headers, signal: controller.signal });
    await until(async () => expect(await sessions(`wait_event_type = 'Lock'`)).toHaveLength(1));
    const logged = service.logs.length;
    controller.abort();
    await expect(read).rejects.toThrow();

    await until(() =>
      expect(JSON.stringify(service.logs.slice(logged))).toContain('due to user request'),
    );
    expect(await sessions(`wait_event_type = 'Lock'`)).toEqual([]);
  });

  test('does not lend a connection again whose rollback was cancelled', async () => {
    let pid: number | undefined;
    const failed = service.server!.app.get(Database).connection(async (sql) => {
      [{ pid }] = await sql.query('SELECT pg_backend_pid() AS pid');
      // A real cancel has only microseconds in which to hit the rollback.
      const spy = vi.spyOn(sql, 'query').mockRejectedValue(new Error('cancelled'));
      onTestFinished(() => spy.mockRestore());
      await sql.manager.query('SELECT 1 / 0');
    });
    await expect(failed).rejects.toMatchObject({ cause: { message: 'division by zero' } });
    await vi.waitFor(async () => expect(await sessions(`pid = ${pid}`)).toEqual([]));
  });

  test('keeps the connection of a statement that is too slow', async () => {
    const before = await sessions();
    const slow = asCaller({ ...BACKGROUND, statementMs: 50 }, () =>
      service.sql('SELECT pg_sleep(9)'),
    );
    await expect(slow).rejects.toMatchObject({ why: 'slow' });
    expect(await sessions()).toEqual(expect.arrayContaining(before));
  });
});
