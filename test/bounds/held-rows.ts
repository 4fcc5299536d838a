import pg from 'pg';
import { expect, onTestFinished } from 'vitest';
import type { Service } from '../support/service.ts';

/** Rows stay held for longer than this, so work that depends on one fails a test. */
export const PROMPTLY_MS = 2500;

/** Runs a statement that locks rows, and holds them until the result is called or the test ends. */
export async function holdRows(service: Service, statement: string, values: unknown[] = []) {
  const client = new pg.Client(service.environment.DATABASE_URL);
  await client.connect();
  const release = () => client.end();
  onTestFinished(release);
  await client.query('BEGIN');
  expect((await client.query(statement, values)).rowCount).toBeGreaterThan(0);
  return release;
}
