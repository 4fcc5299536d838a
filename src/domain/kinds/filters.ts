import type { Filter } from './descriptor.js';
import { descriptorOf, perKind } from './kinds.js';

/** The filters that a request gives. It may also have those of its kind's descriptor. */
export interface ResourceFilter {
  id?: string;
  source?: string;
  status?: string;
  customer_id?: string;
  mode?: string;
  changed_after?: string;
}

const EVERY_LIST: Record<keyof ResourceFilter, Filter> = {
  id: { field: 'id', test: '=', description: 'With this id' },
  source: { field: 'source', test: '=', description: 'From this source' },
  status: { field: 'status', test: '=', description: 'In this status' },
  customer_id: { field: 'customer_id', test: '=', description: 'Of this customer' },
  mode: { field: 'mode', test: '=', description: 'In this mode' },
  changed_after: {
    field: 'changed_at',
    test: '>',
    description: 'Changed after this time; sorts by `changed_at`',
  },
};

/** The filters of each kind's list, by name. An order has no source to filter by. */
export const FILTERS = perKind((kind): ReadonlyMap<string, Filter> => {
  const { sharedBySources, filters } = descriptorOf(kind);
  const all = new Map(Object.entries({ ...EVERY_LIST, ...filters }));
  if (sharedBySources) all.delete('source');
  return all;
});
