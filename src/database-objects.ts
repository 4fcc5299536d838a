import 'reflect-metadata';
import { DELIVERY_OBJECTS } from './delivery/database-objects.js';
import { DOMAIN_OBJECTS } from './domain/database-objects.js';
import { INGESTION_OBJECTS } from './ingestion/database-objects.js';
import { OPERATIONS_OBJECTS } from './operations/database-objects.js';
import type { DatabaseObjects } from './platform/database/database-objects.js';
import { ACCESS_OBJECTS } from './platform/access/database-objects.js';
import { RECONCILIATION_OBJECTS } from './reconciliation/database-objects.js';
import { TRANSPORT_OBJECTS } from './transport/database-objects.js';

const MODULES = [
  ACCESS_OBJECTS,
  TRANSPORT_OBJECTS,
  INGESTION_OBJECTS,
  DOMAIN_OBJECTS,
  DELIVERY_OBJECTS,
  RECONCILIATION_OBJECTS,
  OPERATIONS_OBJECTS,
];

/** The entities and SQL functions of all modules. */
export const DATABASE_OBJECTS: DatabaseObjects = {
  entities: MODULES.flatMap(({ entities }) => entities),
  functions: MODULES.flatMap(({ functions }) => functions),
};
