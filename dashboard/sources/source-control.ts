import { useSources } from '../api/queries.js';
import type { Controls } from '../parts/filters.js';

/** The filter by source: a list of names for the admin, who alone may read them. */
export function useSourceControl(): Controls[string] {
  const { data } = useSources();
  return data ? new Map(data.map(({ name }) => [name, name])) : 'text';
}
