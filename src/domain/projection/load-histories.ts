import type { Sql } from '../../platform/database/sql.js';
import type { EventFacts } from '../kinds/fact.js';
import type { ResourceKey } from '../kinds/resource.js';
import { resolve } from '../resolve/resolve.js';
import type { LoadedResource } from './loaded-resource.js';
import { HISTORY_PAGE, readHistory } from './sql/read-history.js';

/** Loads all events of some resources. A long history is cut down to its basis page by page. */
export async function loadHistories(
  sql: Sql,
  keys: readonly ResourceKey[],
  resourceOf: (key: ResourceKey) => LoadedResource,
): Promise<void> {
  for (const key of keys) resourceOf(key).events = [];
  let wanted: readonly (ResourceKey & { after?: string })[] = keys;
  while (wanted.length > 0) {
    const unfinished = [];
    for (const row of await sql.call(readHistory, JSON.stringify(wanted))) {
      const resource = resourceOf(row);
      const page = JSON.parse(row.events ?? '[]') as EventFacts[];
      resource.events.push(...page);
      if (page.length < HISTORY_PAGE) continue;
      resource.events = resolve(row.kind, resource.events).basis;
      unfinished.push({ ...resource.key, after: page.at(-1)?.seq });
    }
    wanted = unfinished;
  }
}
