import type { DatabaseObjects } from '../platform/database/database-objects.js';
import { claimLookups } from './sql/claim-lookups.js';
import { endLookupTry } from './sql/finish-lookup.js';
import { upsertLookups } from './sql/queue-lookups.js';
import { takeTurn } from './sql/take-turn.js';
import { unfinishedResources } from './sql/unfinished-resources.js';

export const RECONCILIATION_OBJECTS: DatabaseObjects = {
  entities: [],
  functions: [upsertLookups, claimLookups, endLookupTry, takeTurn, unfinishedResources],
};
