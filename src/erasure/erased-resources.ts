import type { Database } from '../database/database.js';
import { keyText, type ResourceKey } from '../domain/resource.js';

const KEYS = 'jsonb_to_recordset($1) AS k(id text, kind text, source text)';

export async function markErased(database: Database, keys: ResourceKey[]): Promise<void> {
  await database.transaction((sql) =>
    sql.query(`INSERT INTO tangguh.erased_resources SELECT * FROM ${KEYS} ON CONFLICT DO NOTHING`, [
      JSON.stringify(keys),
    ]),
  );
}

/** The `keyText` of each erased resource that has one of these ids. */
export async function erasedAmong(database: Database, ids: string[]): Promise<Set<string>> {
  const rows = await database.query<ResourceKey>(
    'SELECT * FROM tangguh.erased_resources WHERE id = ANY ($1)',
    [ids],
  );
  return new Set(rows.map(keyText));
}
