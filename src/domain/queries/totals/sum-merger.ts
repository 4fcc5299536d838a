import { Injectable } from '@nestjs/common';
import { BACKGROUND, impatient } from '../../../platform/database/caller.js';
import { Database } from '../../../platform/database/database.js';
import { Scheduler } from '../../../platform/scheduling/scheduler.js';
import { mergePendingSums } from './sql/merge-pending-sums.js';

const MERGE_INTERVAL_MS = 5000;
const MAX_ROWS_PER_MERGE = 2000;

/** Keeps `pending_sums` short. Totals include those rows, so they are right without this, only slower. */
@Injectable()
export class SumMerger {
  constructor(database: Database, scheduler: Scheduler) {
    scheduler.every(
      MERGE_INTERVAL_MS,
      'sums',
      async () => {
        const [row] = await database.call(mergePendingSums, MAX_ROWS_PER_MERGE);
        return row?.merged === MAX_ROWS_PER_MERGE ? 0 : undefined;
      },
      impatient(BACKGROUND),
    );
  }
}
