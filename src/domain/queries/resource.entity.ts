import { type ColumnType, EntitySchema } from 'typeorm';
import type { Resource } from '../kinds/resource.js';
import { RESOURCE_COLUMNS } from '../projection/resource-columns.js';

const KEY = ['id', 'kind', 'source'];

/** `tangguh.resources`. Its columns follow from the descriptors, so it is a schema and not a class. */
export const ResourceEntity = new EntitySchema<Resource>({
  name: 'resources',
  columns: Object.fromEntries(
    Object.entries({ seq: 'bigint', ...RESOURCE_COLUMNS }).map(([name, type]) => [
      name,
      {
        // Times are declared as text for the reason that `InstantColumn` gives.
        type: type.replace('timestamptz', 'text').replace('[]', '') as ColumnType,
        array: type.endsWith('[]'),
        primary: KEY.includes(name),
      },
    ]),
  ),
});
