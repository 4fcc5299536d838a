import type { DatabaseObjects } from '../database/database-objects.js';
import { AuditEntity, KeyEntity } from './entities.js';
import { addAuditEntry } from './sql/add-audit-entry.js';

export const ACCESS_OBJECTS: DatabaseObjects = {
  entities: [AuditEntity, KeyEntity],
  functions: [addAuditEntry],
};
