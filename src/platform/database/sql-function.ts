/**
 * A statement that runs often, kept as a PL/pgSQL function. PostgreSQL plans it once per connection,
 * like a prepared statement, but it needs no session state, so it also works through PgBouncer.
 * List each one in the `database-objects.ts` of its module.
 */
export interface SqlFunction<Args extends unknown[] = never, Row = unknown> {
  readonly name: string;
  readonly args: string;
  readonly returns: string;
  readonly body: string;
  /** Never set. It only carries the types of the arguments and rows. */
  readonly types?: (...args: Args) => Row;
}

export function sqlFunction<Args extends unknown[], Row = unknown>(
  name: string,
  definition: Pick<SqlFunction, 'args' | 'returns' | 'body'>,
): SqlFunction<Args, Row> {
  return { name, ...definition };
}

/**
 * The settings that every function runs with. A cached plan lives long, and a queue can be empty
 * when it is analyzed and hold a million rows a minute later. So no plan may depend on a table's size:
 * these settings leave the planner only index scans and nested loops.
 *
 * It can still pick the wrong index, or the wrong side of a join. The functions prevent that in these
 * ways, and each says where it does:
 * - `= ANY (array)` in place of a join, so that the table is always the inner side.
 * - `OFFSET 0` in a subquery, which keeps outer conditions out of it and so fixes its index.
 * - `column + 0` or `column || ''`, which hides that column from the indexes that have it.
 * - `BETWEEN x AND x` with `ORDER BY` in place of `= x`, so that only one index gives the sort order.
 * - `ctid`, the row's physical address, to change a row that the statement has already found.
 *
 * `test/plans.test.ts` checks the resulting plans.
 */
export const FUNCTION_SETTINGS = `SET enable_seqscan = off SET enable_bitmapscan = off
  SET enable_hashjoin = off SET enable_mergejoin = off SET jit = off
  SET plan_cache_mode = force_generic_plan`;

/** Stands for the release's hash in a body, until the function is created. */
export const HASH_PLACEHOLDER = '<hash>';

/** The name by which the body of one function calls another. */
export function nameInBody({ name }: SqlFunction): string {
  return `tangguh.${name}_${HASH_PLACEHOLDER}`;
}

/** Turns `{ id: 'text', n: 'int' }` into `id text, n int`. */
export function columnList(types: Readonly<Record<string, string>>): string {
  return Object.entries(types)
    .map(([name, type]) => `${name} ${type}`)
    .join(', ');
}

/**
 * Makes this transaction's commit synchronous, whatever the server's defaults are. It also turns warnings
 * on, because a warning is all that tells `ConnectionWatchdog` that a commit did not reach the standby.
 */
export const SYNCHRONOUS_COMMIT = `set_config('synchronous_commit', CASE current_setting('synchronous_commit')
  WHEN 'remote_apply' THEN 'remote_apply' ELSE 'on' END, true),
  set_config('client_min_messages', replace(current_setting('client_min_messages'), 'error', 'warning'), true)`;
