import pg from 'pg';
import { onTestFinished } from 'vitest';

/** Runs a statement in a transaction that stays open, as a person's forgotten one would. Gives its end. */
export async function holdLock(url: string, statement: string): Promise<() => Promise<void>> {
  const client = new pg.Client(url);
  await client.connect();
  await client.query(`BEGIN; ${statement}`);
  onTestFinished(() => client.end());
  return async () => void (await client.query('ROLLBACK'));
}
