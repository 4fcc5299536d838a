import type { WorkItem } from '../../../ingestion/event-rows.js';
import { asCaller } from '../../../platform/database/caller.js';
import type { Database } from '../../../platform/database/database.js';
import { DatabaseBusy } from '../../../platform/database/errors.js';
import { describeTableLock } from '../../../platform/database/table-lock.js';
import type { ResourceKey } from '../../kinds/resource.js';
import { TooHeavy } from '../effort.js';
import type { ResourceBatch } from '../resource-batch.js';
import { findLocked, packKeys } from '../sql/find-locked.js';
import { SECOND_TRY } from './limits.js';

/** Why a batch was rolled back. With a locked table, its events are not the cause. */
export interface Failure {
  why: 'table' | 'locked' | 'slow' | 'error';
  error: unknown;
  /** The events that are known to need a locked resource. */
  culprits: WorkItem[];
}

export async function explain(
  error: unknown,
  batch: ResourceBatch | undefined,
  database: Database,
): Promise<Failure> {
  if (error instanceof TooHeavy) return { why: 'slow', error, culprits: [] };
  if (!(error instanceof DatabaseBusy)) return { why: 'error', error, culprits: [] };

  const locked = error.why === 'locked' ? await lockedAmong(batch?.keys ?? [], database) : [];
  const culprits = batch?.eventsAbout(locked) ?? [];
  // Several waits behind a locked table can also add up to a statement's timeout.
  const why = culprits.length === 0 && (await describeTableLock(database)) ? 'table' : error.why;
  return { why, error, culprits };
}

/** It finds none if their whole table is locked. */
async function lockedAmong(keys: ResourceKey[], database: Database): Promise<ResourceKey[]> {
  try {
    return await asCaller(SECOND_TRY, () => database.call(findLocked, packKeys(keys)));
  } catch (error) {
    if (error instanceof DatabaseBusy) return [];
    throw error;
  }
}
