import type { ResourceKey } from '../kinds/resource.js';
import type { LoadedResource } from './loaded-resource.js';

/** A resource that has changed, as the readers of one mode see it. */
export interface ChangedKey extends ResourceKey {
  mode: string;
}

export const CHANGED_COLUMNS = { kind: 'text', source: 'text', id: 'text', mode: 'text' };

/** Whatever else the API shows differs only with the revision. */
const TELLING = ['revision', 'mode', 'updated_at', 'last_event_id'] as const;

/**
 * What the feed must tell of a resource that is about to be saved. One that changes its mode is gone from the
 * old one. One of format 1 enters the feed when the upgrade gives it a mode.
 */
export function changedKeysOf({ key, stored, resource }: LoadedResource): ChangedKey[] {
  if (TELLING.every((name) => stored?.[name] === resource?.[name])) return [];
  const modes = new Set([stored?.mode ?? [], resource?.mode ?? []].flat());
  return [...modes].map((mode) => ({ ...key, mode }));
}
