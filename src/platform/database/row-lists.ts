// Rows go to PostgreSQL as JSON lists of their values, in the order of their columns. Both sides handle
// those much faster than objects with named members.

/** Columns by name, with their SQL types. */
type Columns<Row> = Readonly<Record<keyof Row & string, string>>;

/** Gives a function that writes rows as JSON, and no rows as null. */
export function rowWriter<Row>(columns: Columns<Row>): (rows: readonly Row[]) => string | null {
  const names = Object.keys(columns) as (keyof Row)[];
  // The elements of these arrays are plain words or numbers, which need no quotes.
  const valueOf = (value: unknown): unknown => (Array.isArray(value) ? `{${value.join()}}` : value);
  return (rows) =>
    rows.length === 0
      ? null
      : JSON.stringify(rows.map((row) => names.map((name) => valueOf(row[name]))));
}

/**
 * A subquery of the rows that a `rowWriter` has written into the `jsonb` variable `list`. `OFFSET 0` has
 * each value read once, however often it is used.
 */
export function rowsIn(list: string, columns: Readonly<Record<string, string>>): string {
  const values = Object.entries(columns).map(
    ([name, type], index) => `(item ->> ${index})::${type} AS ${name}`,
  );
  return `(SELECT ${values.join(', ')} FROM jsonb_array_elements(${list}) item OFFSET 0)`;
}

/** More rows than this take several statements, so that none of them blocks the event loop for long. */
export const MAX_ROWS_PER_STATEMENT = 2000;
