import type { Sql } from './sql.js';

/** The rows per status of a table that has the counting triggers, without reading that table. */
export async function countsOf<Status extends string>(
  sql: Sql,
  table: string,
  statuses: readonly Status[],
): Promise<Record<Status, number>> {
  const rows = await sql.query<{ status: string; n: number }>(
    'SELECT status, sum(n)::float8 AS n FROM tangguh.counts WHERE subject = $1 GROUP BY status',
    [table],
  );
  const counts = statuses.map((status) => [status, rows.find((r) => r.status === status)?.n ?? 0]);
  return Object.fromEntries(counts) as Record<Status, number>;
}
