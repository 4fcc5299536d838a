import { setTimeout as sleep } from 'node:timers/promises';
import type { Database } from '../platform/database/database.js';
import { sqlFunction } from '../platform/database/sql-function.js';

const LONGEST_WAIT = 20_000;
const LONGEST_PAUSE = 50;

const anyWaiting = sqlFunction<[first: string, last: string], { waiting: boolean }>('any_waiting', {
  args: 'first_seq bigint, last_seq bigint, OUT waiting boolean',
  returns: 'boolean',
  body: `BEGIN
    waiting := EXISTS (SELECT FROM tangguh.work WHERE seq BETWEEN first_seq AND last_seq);
  END`,
});

/**
 * Waits, for a while, until some replica has projected a range of the log. Bulk work that does so
 * builds no backlog for live events to queue behind.
 */
export async function untilProjected(
  database: Database,
  first: string,
  last: string,
): Promise<void> {
  const deadline = performance.now() + LONGEST_WAIT;
  for (let pause = 8; performance.now() < deadline; pause = Math.min(pause * 2, LONGEST_PAUSE)) {
    await sleep(pause);
    const [row] = await database.call(anyWaiting, first, last);
    if (!row?.waiting) return;
  }
}
