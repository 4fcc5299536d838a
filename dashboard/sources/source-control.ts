import { useSources } from '../api/queries.js';
import type { Controls } from '../parts/filters.js';

/**
 * The control of the source filter. Only the admin may list sources, so only the admin gets a list.
 */
export function useSourceControl(): Controls[string] {
  const { data } = useSources();
  return data ? new Map(data.map(({ name }) => [name, name])) : 'text';
}
