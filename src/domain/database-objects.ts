import type { DatabaseObjects } from '../platform/database/database-objects.js';
import { lockResources } from './projection/sql/lock-resources.js';
import { readHistory } from './projection/sql/read-history.js';
import { saveResources } from './projection/sql/save-resources.js';
import { ResourceEntity } from './queries/resource.entity.js';

export const DOMAIN_OBJECTS: DatabaseObjects = {
  entities: [ResourceEntity],
  functions: [lockResources, readHistory, saveResources],
};
