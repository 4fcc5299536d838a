import type { DatabaseObjects } from '../platform/database/database-objects.js';
import { findCheckouts } from './projection/sql/find-checkouts.js';
import { findLinked } from './projection/sql/find-linked.js';
import { findLocked } from './projection/sql/find-locked.js';
import { lockResources } from './projection/sql/lock-resources.js';
import { readHistory } from './projection/sql/read-history.js';
import { readAllMembers, readMembers } from './projection/sql/read-members.js';
import { readFirstMovements, readMovements } from './projection/sql/read-movements.js';
import { saveResources } from './projection/sql/save-resources.js';
import { stampsCommitted } from './projection/stamps.js';
import { numberChanges } from './queries/changes/sql/number-changes.js';
import { isGivenNumber, listChanges, readChanges } from './queries/changes/sql/read-changes.js';
import { listMovements } from './queries/movements/sql/list-movements.js';
import { ResourceEntity } from './queries/resource.entity.js';
import { mergePendingSums } from './queries/totals/sql/merge-pending-sums.js';
import { readTotals } from './queries/totals/sql/read-totals.js';

export const DOMAIN_OBJECTS: DatabaseObjects = {
  entities: [ResourceEntity],
  functions: [
    findCheckouts,
    findLinked,
    findLocked,
    isGivenNumber,
    listChanges,
    listMovements,
    lockResources,
    mergePendingSums,
    numberChanges,
    readAllMembers,
    readChanges,
    readFirstMovements,
    readHistory,
    readMembers,
    readMovements,
    readTotals,
    saveResources,
    stampsCommitted,
  ],
};
