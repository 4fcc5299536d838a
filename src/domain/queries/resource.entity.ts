import type { EntitySchema } from 'typeorm';
import { entity } from '../../platform/database/entities.js';
import type { Resource } from '../kinds/resource.js';
import { RESOURCE_COLUMNS } from '../projection/resource-columns.js';

export const ResourceEntity: EntitySchema<Resource> = entity(
  'resources',
  ['id', 'kind', 'source'],
  {
    seq: 'bigint',
    ...RESOURCE_COLUMNS,
  },
);
