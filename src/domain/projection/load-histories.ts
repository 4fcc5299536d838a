import type { EventFacts } from '../kinds/fact.js';
import { metadataSize } from '../resolve/metadata-size.js';
import { resolve } from '../resolve/resolve.js';
import type { BatchContext } from './batch-context.js';
import type { LoadedResource } from './loaded-resource.js';
import { type HistoryKey, readHistory } from './sql/read-history.js';

/**
 * Loads the events of some resources: all of them, or those that `bases` names. They are cut down to what
 * matters page by page, so any number fits in memory.
 */
export async function loadHistories(
  { sql, effort }: BatchContext,
  resources: readonly LoadedResource[],
  bases?: ReadonlyMap<LoadedResource, string[]>,
): Promise<void> {
  let wanted = resources.map((resource) => {
    resource.events = [];
    return {
      resource,
      key: { ...resource.key, basis: bases?.get(resource) } as HistoryKey,
      spent: 0,
    };
  });
  while (wanted.length > 0) {
    const pages = await sql.call(readHistory, JSON.stringify(wanted.map(({ key }) => key)));
    const unfinished = [];
    for (const [index, { events, more }] of pages.entries()) {
      const { resource, key, spent } = wanted[index] as (typeof wanted)[number];
      const page = JSON.parse(events ?? '[]') as EventFacts[];
      resource.events.push(...page);
      if (more) resource.events = resolve(key.kind, resource.events).basis;
      const size = metadataSize(resource.events);
      effort.spend(resource, size - spent);
      if (more)
        unfinished.push({ resource, key: { ...key, after: page.at(-1)?.seq }, spent: size });
      await effort.pause();
    }
    wanted = [...unfinished, ...wanted.slice(pages.length)];
  }
}
