import type { EntitySchema } from 'typeorm';
import { entity } from '../database/entities.js';
import type { Resource } from './resource.js';
import { RESOURCE_COLUMNS } from './sql/resource-columns.js';

export const ResourceEntity: EntitySchema<Resource> = entity(
  'resources',
  ['id', 'kind', 'source'],
  {
    seq: 'bigint',
    ...RESOURCE_COLUMNS,
  },
);
