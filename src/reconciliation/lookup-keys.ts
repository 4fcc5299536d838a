import type { Kind } from '../domain/kinds/kinds.js';
import type { ResourceKey } from '../domain/kinds/resource.js';
import type { Source } from '../providers/source.js';
import { supportsLookups, type LookupKey } from './lookup.js';

export function canLookUp(source: Source | undefined, kind: Kind): boolean {
  return supportsLookups(source) && source.provider.api.kinds.includes(kind);
}

/** The key by which a source looks a resource up: one, or none if the source cannot. */
export function lookupKeysAt(source: Source | undefined, key: ResourceKey): LookupKey[] {
  if (!source || !canLookUp(source, key.kind)) return [];
  const prefix = key.kind === 'order' ? source.orderPrefix : '';
  if (!key.id.startsWith(prefix) || key.id === prefix) return [];
  return [{ source: source.name, type: key.kind, id: key.id.slice(prefix.length) }];
}

/** An order is looked up at every source. Any other resource is looked up at its own source. */
export function lookupKeysOf(sources: ReadonlyMap<string, Source>, key: ResourceKey): LookupKey[] {
  const candidates = key.kind === 'order' ? [...sources.values()] : [sources.get(key.source)];
  return candidates.flatMap((source) => lookupKeysAt(source, key));
}
