import { keyText } from '../../kinds/resource.js';
import { unlinked } from '../../resolve/money/links.js';
import type { Resolution } from '../../resolve/resolve.js';
import type { LoadedResource } from '../loaded-resource.js';
import type { Step } from '../step.js';
import { guessSearch, namedKey, scopesOf } from './link-search.js';

/**
 * Splits open payments and invoices into groups that cannot affect each other at any of `steps`. One that
 * is not in the result is alone.
 */
export function linkGroups(
  members: readonly LoadedResource[],
  steps: readonly Step[],
): Map<LoadedResource, LoadedResource[]> {
  const groups = new Map<LoadedResource, LoadedResource[]>();
  if (!hasBothKinds(members)) return groups;

  const holders = new Map<string, LoadedResource>();
  const join = (loaded: LoadedResource, name: string): void => {
    const other = holders.getOrInsert(name, loaded);
    const [small, large] = [loaded, other]
      .map((member) => groups.getOrInsert(member, [member]))
      .sort((a, b) => a.length - b.length) as [LoadedResource[], LoadedResource[]];
    if (small === large) return;
    for (const member of small) {
      large.push(member);
      groups.set(member, large);
    }
  };
  const joinBy = (loaded: LoadedResource, own: Resolution): void => {
    const [search] = unlinked(loaded.key, own).map(guessSearch);
    for (const key of namedKey(loaded.key, own.state)) join(loaded, keyText(key));
    for (const scope of search ? scopesOf(search) : []) join(loaded, scope);
  };

  for (const loaded of members) {
    for (const key of [loaded.key, ...namedKey(loaded.key, loaded.stored)])
      join(loaded, keyText(key));
    joinBy(loaded, loaded.ownAtFirst);
  }
  for (const { loaded, own } of steps) joinBy(loaded, own);

  for (const group of new Set(groups.values())) {
    if (!hasBothKinds(group)) for (const member of group) groups.delete(member);
  }
  return groups;
}

export function hasBothKinds(members: readonly LoadedResource[]): boolean {
  return members.some(({ key }) => key.kind !== members[0]?.key.kind);
}
