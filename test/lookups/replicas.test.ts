import { expect, test } from 'vitest';
import { until } from '../support/client.ts';
import { describeOnServer } from '../support/database.ts';
import { SECRET } from '../support/environment.ts';
import { transaction } from '../support/providers/midtrans.ts';
import { mockMidtrans } from '../support/providers/mock-apis.ts';
import { useMock } from '../support/providers/mock-server.ts';
import { atRest, becomes } from '../support/providers/shortcuts.ts';
import { useReplica, useService } from '../support/service.ts';

const api = await useMock(mockMidtrans(SECRET));

describeOnServer('lookups on two replicas', () => {
  const first = useService(
    { midtrans: { TYPE: 'midtrans', API_URL: api.url } },
    { DATABASE_POOL_SIZE: '1' },
  );
  const replicas = [first, useReplica(first)];

  test('each is done once, by either, and at one rate for both', async () => {
    const bodies = Array.from({ length: 60 }, (_, n) => transaction(`shared-${n}`, 'settlement'));
    api.transactions.put(...bodies);
    const began = Date.now();
    await Promise.all(bodies.map((body, n) => replicas[n % 2].send('midtrans', body)));
    await atRest(first);

    expect(new Set(api.calls.map(({ path }) => path)).size).toBe(60);
    expect(api.calls).toHaveLength(60);
    // The limit is 20 calls a second. Load can only delay a call, but a timer may fire 25 ms early.
    api.calls.forEach(({ at }, n) => expect(at - began).toBeGreaterThan(n * 50 - 25));
    expect((await first.get('/v1/stats')).events).toMatchObject({
      pending: 0,
      ignored: 60,
      applied: 60,
    });
    for (const replica of replicas) {
      expect((await replica.api('GET', '/metrics')).text).toMatch(/outcome="found"\} [1-9]/);
    }
  });

  test('one that a dead replica had claimed is taken over when its lease ends', async () => {
    api.misbehave('fail', 'tx-orphan');
    api.transactions.put(transaction('orphan', 'settlement'));
    await first.send('midtrans', transaction('orphan', 'settlement'));
    const claim = `UPDATE tangguh.lookups SET claim = gen_random_uuid(), due_at = $1
      WHERE id = 'tx-orphan' AND tries > 0 AND claim IS NULL RETURNING id`;
    const leaseEnd = new Date(first.clock.now() + 3_600_000);
    await until(async () => expect(await first.sql(claim, [leaseEnd])).toHaveLength(1));
    api.recover();
    first.clock.advance(3_600_000);
    await becomes(first, 'orders/orphan', { payment_status: 'paid' });
  });
});
