import type { Sql } from '../../../platform/database/sql.js';
import { keyText, type ResourceKey, resourceKey } from '../../kinds/resource.js';
import type { LoadedResource } from '../loaded-resource.js';
import type { LockedResources } from '../locked-resources.js';
import { LockIsBusy } from '../locks.js';
import { findLinked, type LinkedRow, packSearches } from '../sql/find-linked.js';
import { isMember, type LinkSearch, namedKey, scopesOf } from './link-search.js';

/** If a batch is linked to too much, an invoice with more payments than this is taken for the cause. */
const CROWD = 100;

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
        // Payments that name an invoice of which nothing is known yet do not affect each other.
        if (loaded.key.kind === 'payment' || loaded.stored || loaded.own.state)
          searches.push(loaded.key);
        await resources.effort.pause();
      }

      const found = await this.search(searches);
      const isNew = (key: ResourceKey): boolean => !resources.has(key);
      const toLock = [...wanted, ...found.filter(({ guard }) => guard === null)].filter(isNew);
      const toOpen = [...toLock, ...found.filter(isNew), ...stale.map(({ key }) => key)];
      if (toOpen.length === 0) return grew;
      const all = new Set([...resources.all(), ...toOpen.map((key) => resources.of(key))]);
      resources.effort.allowOpen(all.size, crowdedInvoices(found));
      await resources.open(toOpen, [...toLock, ...stale.flatMap((s) => namedKey(s.key, s.stored))]);
      [keys, searches, grew] = [[], [], true];
    }
  }

  private async search(searches: readonly LinkSearch[]): Promise<LinkedRow[]> {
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

function crowdedInvoices(found: readonly LinkedRow[]): ResourceKey[] {
  const payments = Map.groupBy(found, ({ source, guard }) => `${source}/${guard}`).values();
  return [...payments].flatMap(({ 0: first, length }) =>
    first?.guard && length > CROWD ? resourceKey('invoice', first.source, first.guard) : [],
  );
}

/** Runs searches for a reader, which changes nothing and so needs no locks. */
export function findWithoutLocks(
  sql: Sql,
  searches: readonly LinkSearch[],
): Promise<ResourceKey[]> {
  return sql.call(findLinked, [], false, packSearches(searches));
}
