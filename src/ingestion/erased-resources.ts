import { keyText, type ResourceKey } from '../domain/kinds/resource.js';
import type { Database } from '../platform/database/database.js';
import type { Sql } from '../platform/database/sql.js';

const KEYS = 'jsonb_to_recordset($1) AS k(id text, kind text, source text)';

export async function markErased(database: Database, keys: ResourceKey[]): Promise<void> {
  await database.transaction((sql) =>
    sql.query(`INSERT INTO tangguh.erased_resources SELECT * FROM ${KEYS} ON CONFLICT DO NOTHING`, [
      JSON.stringify(keys),
    ]),
  );
}

/** Leaves out the items that are about an erased resource. */
export async function unlessErased<Item>(
  sql: Pick<Sql, 'query'>,
  items: readonly Item[],
  keyOf: (item: Item) => ResourceKey | undefined,
): Promise<Item[]> {
  if (items.length === 0) return [];
  const rows = await sql.query<ResourceKey>(
    'SELECT * FROM tangguh.erased_resources WHERE id = ANY ($1)',
    [items.flatMap((item) => keyOf(item)?.id ?? [])],
  );
  const erased = new Set(rows.map(keyText));
  return items.filter((item) => {
    const key = keyOf(item);
    return !key || !erased.has(keyText(key));
  });
}
