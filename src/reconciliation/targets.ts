import type { Kind } from '../domain/kinds/kinds.js';
import type { ResourceKey } from '../domain/kinds/resource.js';
import type { Source } from '../providers/source.js';
import { isAskable, type LookupKey } from './lookup.js';

export function canLookUp(source: Source | undefined, kind: Kind): boolean {
  return isAskable(source) && source.provider.api.kinds.includes(kind);
}

/** How a source would be asked about a resource, if it can be. */
export function targetAt(source: Source | undefined, key: ResourceKey): LookupKey[] {
  if (!source || !canLookUp(source, key.kind)) return [];
  const prefix = key.kind === 'order' ? source.orderPrefix : '';
  if (!key.id.startsWith(prefix) || key.id === prefix) return [];
  return [{ source: source.name, type: key.kind, id: key.id.slice(prefix.length) }];
}

/** An order is asked for at every source, and anything else at its own. */
export function targetsOf(sources: ReadonlyMap<string, Source>, key: ResourceKey): LookupKey[] {
  const asked = key.kind === 'order' ? [...sources.values()] : [sources.get(key.source)];
  return asked.flatMap((source) => targetAt(source, key));
}
