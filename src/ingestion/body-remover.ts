import { Injectable } from '@nestjs/common';
import type { Fact } from '../domain/kinds/fact.js';
import { Database } from '../platform/database/database.js';
import { stepsOf } from '../platform/database/steps.js';
import { OutcomeRepository } from './outcome.repository.js';
import { eraseEvents } from './sql/erase-events.js';
import { pruneBodies, pruneReceipts, pruneSpared } from './sql/prune-log.js';
import { stripFacts } from './strip-facts.js';

/** Removes bodies from the log, which is the only change that the log allows. */
@Injectable()
export class BodyRemover {
  constructor(
    private readonly database: Database,
    private readonly outcomes: OutcomeRepository,
  ) {}

  /** Erases the bodies and metadata of events. One erasure must use one `tagKey` for all its events. */
  erase(seqs: string[], tagKey: Buffer): Promise<void> {
    return this.database.transaction(async (sql) => {
      const events = await this.outcomes.lock(sql, seqs, { withBodies: false });
      const stripped = events
        .filter(({ erased }) => !erased)
        .map(({ seq, facts }) => ({
          seq,
          facts: facts && JSON.stringify(stripFacts(JSON.parse(facts) as Fact[], tagKey)),
        }));
      await sql.call(eraseEvents, JSON.stringify(stripped));
    });
  }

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
