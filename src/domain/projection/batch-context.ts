import type { Sql } from '../../platform/database/sql.js';
import type { Effort } from './effort.js';
import type { Locks } from './locks.js';

/** What all parts of one transaction's work share. */
export interface BatchContext {
  sql: Sql;
  locks: Locks;
  effort: Effort;
}
