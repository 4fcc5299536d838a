import { strictEqual } from 'node:assert';
import { queryOnce } from '../../test/support/postgres.ts';
import { printGrowth, type Read, timeInTurns } from '../rig/reads.ts';
import type { Rig } from '../rig/rig.ts';
import type { Server } from '../rig/server.ts';

const SMALL_SIZE = 1000;
const FILL_STEP = 50_000;

/** Stores the subscriptions from $1 up to $2. Each user has a canceled one and an active one. */
const FILL = `
  INSERT INTO tangguh.resources (kind, source, id, mode, status, user_id, customer_id, items,
    current_period_end, changed_at, revision, ambiguous, basis, metadata)
  SELECT 'subscription', 'stripe', 'sub_' || n, 'live', ('{canceled,active}'::text[])[n % 2 + 1],
    'user_' || n / 2, 'cus_' || n / 2,
    '[{"product_id":"prod_1","price_id":"price_1","lookup_key":"pro","quantity":5}]',
    now() + interval '30 days', now(), 1, false, '{}', '{}'
  FROM generate_series($1::int, $2::int - 1) n`;

const FOUND = ['/v1/entitlements?user_id=user_7', '/v1/entitlements?customer_id=cus_7'];
const PATHS = [...FOUND, '/v1/entitlements?user_id=nobody', '/v1/subscriptions?user_id=user_7'];

async function filled(rig: Rig, size: number): Promise<{ server: Server; url: string }> {
  const url = await rig.database();
  const server = await rig.tangguh({}, { DATABASE_URL: url });
  for (let at = 0; at < size; at += FILL_STEP) {
    await queryOnce(url, FILL, [at, Math.min(size, at + FILL_STEP)]);
  }
  for (const path of FOUND)
    strictEqual((await server.call<{ data: object[] }>('GET', path)).data.length, 1);
  return { server, url };
}

/** Times one user's entitlements among few subscriptions and among many. */
export default async function entitlements(rig: Rig): Promise<void> {
  const many = Math.max(2 * SMALL_SIZE, rig.sized(1_000_000));
  const both = [await filled(rig, SMALL_SIZE), await filled(rig, many)];
  const times = await timeInTurns(
    both.flatMap(({ server }) => PATHS.map((path): Read => [server, path])),
  );
  printGrowth(
    'Entitlements',
    PATHS,
    { rows: SMALL_SIZE, milliseconds: times.slice(0, PATHS.length) },
    { rows: many, milliseconds: times.slice(PATHS.length) },
  );
  for (const { server, url } of both) {
    await server.stop();
    await rig.drop(url);
  }
}
