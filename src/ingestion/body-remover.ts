import { Injectable } from '@nestjs/common';
import { Database } from '../platform/database/database.js';
import { stepsOf } from '../platform/database/steps.js';
import { pruneBodies, pruneReceipts, pruneSpared } from './sql/prune-log.js';

/** Removes old bodies from the log. */
@Injectable()
export class BodyRemover {
  constructor(private readonly database: Database) {}

  /**
   * Prunes the bodies and receipts from before a time, and yields between its small steps. It returns
   * false, with the work unfinished, if another replica is pruning.
   */
  async *prune(before: string): AsyncGenerator<void, boolean> {
    for (const pruneTable of [pruneBodies, pruneReceipts]) {
      for (;;) {
        const [step] = await this.database.call(pruneTable, before);
        if (!step || step.more === null) return false;
        if (!step.more) break;
        yield;
      }
    }
    yield* stepsOf((after) => this.database.call(pruneSpared, before, after));
    return true;
  }
}
