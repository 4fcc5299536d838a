import { Injectable } from '@nestjs/common';
import { pruneMessages } from '../../delivery/sql/prune-messages.js';
import { pruneBodies, pruneReceipts, pruneSpared } from '../../ingestion/sql/prune-log.js';
import { Settings } from '../../platform/config/settings.js';
import { Database } from '../../platform/database/database.js';
import type { SqlFunction } from '../../platform/database/sql-function.js';
import { Clock } from '../../platform/scheduling/clock.js';
import { Scheduler } from '../../platform/scheduling/scheduler.js';

const HOUR = 3_600_000;
const DAY = 24 * HOUR;
/** Between steps, so that a first round over years of events leaves the database room. */
const PAUSE = 20;

/** Prunes what is older than `RETENTION_DAYS`, in a round of small steps every hour. */
@Injectable()
export class RetentionService {
  constructor(
    private readonly database: Database,
    { retentionDays }: Settings,
    clock: Clock,
    scheduler: Scheduler,
  ) {
    if (retentionDays === undefined) return;
    let unfinished: AsyncGenerator<void> | undefined;
    scheduler.every(HOUR, 'retention', async () => {
      const round =
        unfinished ?? this.round(new Date(clock.now() - retentionDays * DAY).toISOString());
      unfinished = undefined;
      if ((await round.next()).done) return HOUR;
      unfinished = round;
      return PAUSE;
    });
  }

  private async *round(before: string): AsyncGenerator<void> {
    for (const prune of [pruneBodies, pruneReceipts]) {
      for (;;) {
        const [step] = await this.database.call(prune, before);
        if (!step || step.more === null) return;
        if (!step.more) break;
        yield;
      }
    }
    yield* this.walk(pruneSpared, before);
    yield* this.walk(pruneMessages, before);
  }

  private async *walk(
    prune: SqlFunction<[before: string, after: string], { next: string | null }>,
    before: string,
  ): AsyncGenerator<void> {
    for (let after: string | null | undefined = '0'; after; yield) {
      const steps: { next: string | null }[] = await this.database.call(prune, before, after);
      after = steps[0]?.next;
    }
  }
}
