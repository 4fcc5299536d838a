import { setTimeout as sleep } from 'node:timers/promises';
import { AS_ADMIN } from '../api.ts';
import type { PlainOrder } from '../books/plain-order.ts';
import { waitForProjection } from '../orders.ts';
import type { Fault, Scene } from './fault.ts';

// Both are longer than any of Tangguh's timeouts, so that it has to give up and try again.
const TABLE_LOCK_MS = 7000;
const ROW_LOCK_MS = 5000;
const READS_PER_SECOND = 30;
const READ_PATHS = ['orders', 'payments?status=succeeded', 'invoices', 'subscriptions'];

// PgBouncer keeps idle connections of its own, and earlier faults leave silenced ones behind.
const COUNT_CONNECTIONS = `
  SELECT count(*)::int AS count FROM pg_stat_activity
  WHERE application_name ^@ 'tangguh' AND state <> 'idle' AND state_change >= $1`;

export const LOCKS: Fault[] = [
  {
    name: 'table-lock',
    unnoticed: true,
    async inject(scene) {
      const reads: Promise<string | undefined>[] = [];
      {
        const since = new Date();
        await using _ = await lockResources(scene, 'ACCESS EXCLUSIVE');
        const readNext = () =>
          reads.push(timeRead(scene, READ_PATHS[reads.length % READ_PATHS.length]!));
        using _reader = setInterval(readNext, 1000 / READS_PER_SECOND);
        for (
          const end = performance.now() + TABLE_LOCK_MS;
          performance.now() < end;
          await sleep(100)
        ) {
          const [row] = await scene.stack.databases.query<{ count: number }>(COUNT_CONNECTIONS, [
            since,
          ]);
          if (row!.count === 0) throw new Error('no connection of a replica was counted');
          scene.gauges.note('connections', row!.count);
        }
      }
      for (const problem of new Set(await Promise.all(reads))) {
        if (problem) scene.findings.broken.push(`a read of a locked table got ${problem}`);
      }
    },
  },
  {
    name: 'row-lock',
    unnoticed: true,
    async inject(scene) {
      const { stack, senders, orders } = scene;
      const order = orders.add(100);
      await senders.sendNow([order.creation]);
      {
        await using _ = await lockOrder(scene, order);
        await senders.sendOver(ROW_LOCK_MS, order.payments);
      }
      await waitForProjection(stack.databases, order.payments);
    },
  },
];

/** Stops all projection. `ACCESS EXCLUSIVE` stops reads too. Orders may wait for as long as it is held. */
export async function lockResources(
  { stack, probes }: Scene,
  mode: 'EXCLUSIVE' | 'ACCESS EXCLUSIVE',
): Promise<AsyncDisposable> {
  await using held = new AsyncDisposableStack();
  held.use(probes.excuseAll());
  held.use(await stack.databases.hold(`LOCK tangguh.resources IN ${mode} MODE`));
  return held.move();
}

/** Locks an order's row, as soon as it has one. */
export async function lockOrder(
  { stack: { databases } }: Scene,
  order: PlainOrder,
): Promise<AsyncDisposable> {
  await waitForProjection(databases, [order.creation]);
  return databases.hold(
    `SELECT FROM tangguh.resources WHERE kind = 'order' AND id = '${order.id}' FOR UPDATE`,
  );
}

/** Says what was wrong with the answer, if anything. A read that outlasts the lock gets a 200. */
async function timeRead({ stack, gauges }: Scene, path: string): Promise<string | undefined> {
  const started = performance.now();
  try {
    const signal = AbortSignal.timeout(30_000);
    const answer = await fetch(`${stack.url}/v1/${path}`, { headers: AS_ADMIN, signal });
    await answer.arrayBuffer();
    if (answer.status !== 503) return answer.ok ? undefined : `a ${answer.status}`;
    return answer.headers.has('retry-after') ? undefined : 'a 503 with no Retry-After';
  } catch {
    return 'no answer';
  } finally {
    gauges.note('read', performance.now() - started);
  }
}
