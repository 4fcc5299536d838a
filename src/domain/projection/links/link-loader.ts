import type { Sql } from '../../../platform/database/sql.js';
import { keyText, type ResourceKey } from '../../kinds/resource.js';
import type { LoadedResource } from '../loaded-resource.js';
import type { LockedResources } from '../locked-resources.js';
import { LockIsBusy } from '../locks.js';
import { findLinked, packSearches } from '../sql/find-linked.js';
import { isMember, type LinkSearch, namedKey, scopesOf } from './link-search.js';

/**
 * Opens the payments and invoices that are linked to the open ones, or may become so.
 *
 * A payment that has an invoice is changed only under that invoice's lock. So an invoice's payments can
 * be opened without a lock each, however many they are.
 */
export class LinkLoader {
  private readonly followed = new Set<LoadedResource>();

  constructor(private readonly resources: LockedResources) {}

  /** Opens `keys`, what `searches` find, and all that is linked to any open resource. True if there was any. */
  async load(keys: ResourceKey[], searches: LinkSearch[]): Promise<boolean> {
    const { resources } = this;
    const { locks } = resources;
    let grew = false;
    for (;;) {
      const wanted = [...keys];
      const stale: LoadedResource[] = [];
      for (const loaded of resources.all()) {
        if (!isMember(loaded.key) || this.followed.has(loaded)) continue;
        const storedLink = namedKey(loaded.key, loaded.stored);
        wanted.push(...storedLink, ...namedKey(loaded.key, loaded.own.state));
        // A payment that was read before its invoice was locked may have been changed since.
        if (loaded.key.kind === 'payment' && storedLink.some((key) => !locks.has(keyText(key)))) {
          stale.push(loaded);
        } else {
          this.followed.add(loaded);
        }
        searches.push(loaded.key);
        await resources.effort.pause();
      }

      const found = await this.search(searches);
      const isNew = (key: ResourceKey): boolean => !resources.has(key);
      const toLock = [...wanted, ...found.filter(({ guarded }) => !guarded)].filter(isNew);
      const toOpen = [...toLock, ...found.filter(isNew), ...stale.map(({ key }) => key)];
      if (toOpen.length === 0) return grew;
      await resources.open(toOpen, [...toLock, ...stale.flatMap((s) => namedKey(s.key, s.stored))]);
      [keys, searches, grew] = [[], [], true];
    }
  }

  private async search(
    searches: readonly LinkSearch[],
  ): Promise<(ResourceKey & { guarded: boolean })[]> {
    if (searches.length === 0) return [];
    const { sql, locks } = this.resources;
    const rows = await sql.call(
      findLinked,
      ...locks.request(searches.flatMap(scopesOf)),
      packSearches(searches),
    );
    if (rows[0]?.busy) throw new LockIsBusy();
    return rows;
  }
}

/** Runs searches for a reader, which changes nothing and so needs no locks. */
export function findWithoutLocks(
  sql: Sql,
  searches: readonly LinkSearch[],
): Promise<ResourceKey[]> {
  return sql.call(findLinked, [], false, packSearches(searches));
}
