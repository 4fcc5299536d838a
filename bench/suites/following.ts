import { setTimeout as sleep } from 'node:timers/promises';
import { queryOnce } from '../../test/support/postgres.ts';
import { intakeRate, newInvoices, STRIPE } from '../rig/intake.ts';
import { printGrowth, type Read, timeInTurns } from '../rig/reads.ts';
import { median, percentile, printTable, ratio } from '../rig/report.ts';
import type { Rig } from '../rig/rig.ts';
import type { Server } from '../rig/server.ts';

const WAITERS = 2000;
const ROUNDS = 5;
const SMALL_SIZE = 1000;
const FILL_STEP = 100_000;

/** The ways to wait for the next change of the order with this id. */
const WAITS: Record<string, (server: Server, id: string) => Promise<string>> = {
  'one order': (_, id) => Promise.resolve(`/v1/orders/${id}?after_revision=0&wait=30s`),
  'the feed': async (server) => {
    let [cursor, size]: [string, number] = ['', 1];
    while (size > 0) {
      const page: { data: object[]; next_cursor: string } = await server.call(
        'GET',
        `/v1/changes?limit=200${cursor}`,
      );
      [cursor, size] = [`&cursor=${page.next_cursor}`, page.data.length];
    }
    return `/v1/changes?wait=30s${cursor}`;
  },
};

/** From the `changed_at` of a write, which is just before its commit, until the waiter has its answer. */
async function wakeUps(rig: Rig, writer: Server, other: Server): Promise<void> {
  const rows: Record<string, string | number>[] = [];
  for (const [replica, server] of Object.entries({ same: writer, another: other })) {
    for (const [what, pathFor] of Object.entries(WAITS)) {
      const times = [];
      for (let n = 0; n < Math.max(5, rig.sized(50)); n++) {
        const id = `woken-${rows.length}-${n}`;
        const woken = server.call('GET', await pathFor(server, id)).then(() => Date.now());
        await sleep(20 + Math.random() * 100);
        const order = await writer.call<{ changed_at: string }>('PUT', `/v1/orders/${id}`, {});
        times.push((await woken) - Date.parse(order.changed_at));
      }
      rows.push({
        'waiting for': what,
        replica,
        'p50 ms': median(times),
        'worst ms': percentile(times, 1),
      });
    }
  }
  printTable(
    'From a commit to its waiter. Target: 50 ms on the same replica, 250 ms on another.',
    rows,
  );
}

async function intakeBesideWaiters(rig: Rig, server: Server, url: string): Promise<void> {
  const rate = (): Promise<number> => intakeRate(rig, server, newInvoices(rig.sized(4000)));
  await rate();
  const rows = [];
  for (let round = 0; round < ROUNDS; round++) {
    const before = await rate();
    const ids = Array.from({ length: WAITERS }, (_, n) => `waiting-${round}-${n}`);
    const answers = ids.map((id) =>
      server.call('GET', `/v1/orders/${id}?after_revision=0&wait=60s`),
    );
    await sleep(3000);
    const [{ busy } = {}] = await queryOnce(
      url,
      `SELECT count(*) - 1 AS busy FROM pg_stat_activity WHERE datname = current_database() AND state <> 'idle'`,
    );
    const beside = await rate();
    for (const id of ids) await server.call('PUT', `/v1/orders/${id}`, {});
    await Promise.all(answers);
    rows.push({
      'alone, events/s': before,
      'beside them': beside,
      ratio: ratio(beside, before),
      'busy connections': String(busy),
    });
  }
  printTable(`Stripe intake beside ${WAITERS} waiters. Target: at least 0.9×.`, rows);
}

/** One order in a hundred is test data. */
const FILL = `
  WITH stored AS (
    INSERT INTO tangguh.resources (changed_at, revision, ambiguous, kind, source, id, status, payment_status,
      attention, amount_paid, mode, basis, metadata)
    SELECT now(), 1, false, 'order', '', md5(n::text), 'open', 'unpaid', '{}', 0,
      CASE WHEN n % 100 = 0 THEN 'test' ELSE 'live' END, '{}', '{}'
    FROM generate_series($1::int + 1, $2) n RETURNING seq, id, kind, source, mode)
  INSERT INTO tangguh.changes SELECT * FROM stored`;

async function pages(rig: Rig): Promise<void> {
  const sizes = [SMALL_SIZE, Math.max(2 * SMALL_SIZE, rig.sized(1_000_000))] as const;
  const paths = ['', '&mode=test&limit=5', '&kind=invoice'].map((more) => `/v1/changes?${more}`);
  const names = [...paths, '/v1/changes, from the middle'];
  const reads: Read[] = [];
  await using cleanUp = new AsyncDisposableStack();
  for (const size of sizes) {
    const url = await rig.database();
    cleanUp.defer(() => rig.drop(url));
    const server = await rig.tangguh({}, { DATABASE_URL: url });
    cleanUp.defer(() => server.stop());
    for (let at = 0; at < size; at += FILL_STEP)
      await queryOnce(url, FILL, [at, Math.min(size, at + FILL_STEP)]);
    await queryOnce(url, `INSERT INTO tangguh.change_ranges VALUES (0, $1, '')`, [size]);
    const middle = `/v1/changes?cursor=${Buffer.from(`change ${size / 2}`).toString('base64url')}`;
    reads.push(...[...paths, middle].map((path): Read => [server, path]));
  }
  const times = await timeInTurns(reads);
  const [few, many] = [times.slice(0, names.length), times.slice(names.length)];
  printGrowth(
    'A page of the feed',
    names,
    { rows: sizes[0], milliseconds: few },
    { rows: sizes[1], milliseconds: many },
  );
}

/** Times how soon waiters are woken, what they cost intake, and a page of a long feed. */
export default async function following(rig: Rig): Promise<void> {
  const DATABASE_URL = await rig.database();
  const server = await rig.tangguh(STRIPE, { DATABASE_URL });
  const other = await rig.tangguh(STRIPE, { DATABASE_URL });
  await wakeUps(rig, server, other);
  await other.stop();
  await intakeBesideWaiters(rig, server, DATABASE_URL);
  await server.stop();
  await rig.drop(DATABASE_URL);
  await pages(rig);
}
