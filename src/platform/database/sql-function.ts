import { createHash } from 'node:crypto';

/**
 * A hot statement, kept as a PL/pgSQL function. PostgreSQL then plans it once per connection, as it
 * would a prepared statement, but with no session state, so that it works through PgBouncer.
 */
export interface SqlFunction<Args extends unknown[], Row> {
  readonly name: string;
  readonly definition: string;
  /** Never set; it carries the types. */
  readonly types?: (...args: Args) => Row;
}

/** All that have been defined. The missing ones are created at start. */
export const ROUTINES: SqlFunction<never, unknown>[] = [];

// A table can be empty when it is analyzed and large a moment later, so plans must not follow its size.
// Even so, a join may then be planned as a scan of the table for each row. A routine finds rows with
// `= ANY (array)`, or in a subquery fenced by `OFFSET 0`, and changes them by `ctid`.
const OPTIONS = `LANGUAGE plpgsql SET enable_seqscan = off SET enable_bitmapscan = off
  SET enable_hashjoin = off SET enable_mergejoin = off SET jit = off
  SET plan_cache_mode = force_generic_plan SET lock_timeout = '3s'`;

/** Its name ends in a hash of its text, so replicas of two releases can run side by side. */
export function sqlFunction<Args extends unknown[], Row = unknown>(
  label: string,
  { args, returns, body }: { args: string; returns: string; body: string },
): SqlFunction<Args, Row> {
  const text = `(${args}) RETURNS ${returns} ${OPTIONS} AS $routine$\n#variable_conflict use_column\n${body}$routine$`;
  const name = `${label}_${createHash('sha256').update(text).digest('hex').slice(0, 8)}`;
  const defined = { name, definition: `CREATE FUNCTION tangguh.${name}${text}` };
  ROUTINES.push(defined);
  return defined;
}

/** Turns `{ id: 'text', n: 'int' }` into `id text, n int`. */
export function columnList(types: Readonly<Record<string, string>>): string {
  return Object.entries(types)
    .map(([name, type]) => `${name} ${type}`)
    .join(', ');
}

/** Makes this transaction's commit synchronous, whatever the server's default. */
export const SYNCHRONOUS_COMMIT = `set_config('synchronous_commit', CASE current_setting('synchronous_commit')
  WHEN 'remote_apply' THEN 'remote_apply' ELSE 'on' END, true)`;
