import type { Sql } from '../../platform/database/sql.js';
import type { EventFacts } from '../kinds/fact.js';
import type { ResourceKey } from '../kinds/resource.js';
import type { LoadedResource } from '../resolve/loaded-resource.js';
import { resolve } from '../resolve/resolve.js';
import { HISTORY_PAGE, readHistory } from './sql/read-history.js';

/** Gives ledgers all the facts of their resources. A long history is never in memory at once. */
export async function loadHistories(
  sql: Sql,
  keys: readonly ResourceKey[],
  ledgerOf: (key: ResourceKey) => LoadedResource,
): Promise<void> {
  for (const key of keys) ledgerOf(key).events = [];
  let wanted: readonly (ResourceKey & { after?: string })[] = keys;
  while (wanted.length > 0) {
    const unfinished = [];
    for (const row of await sql.call(readHistory, JSON.stringify(wanted))) {
      const ledger = ledgerOf(row);
      const page = JSON.parse(row.events ?? '[]') as EventFacts[];
      ledger.events.push(...page);
      if (page.length < HISTORY_PAGE) continue;
      ledger.events = resolve(row.kind, ledger.events).basis;
      unfinished.push({ ...ledger.key, after: page.at(-1)?.seq });
    }
    wanted = unfinished;
  }
}
