import { Injectable } from '@nestjs/common';
import type { WorkItem } from '../../ingestion/sql/claim-work.js';
import { Database } from '../../platform/database/database.js';
import type { Sql } from '../../platform/database/sql.js';
import { Clock } from '../../platform/scheduling/clock.js';
import { instantAt } from '../../platform/values/instant.js';
import type { Resource } from '../kinds/resource.js';
import { type Change, ResourceBatch } from './resource-batch.js';

/** What a transaction projected. */
export interface ProjectedBatch {
  events: readonly WorkItem[];
  changes: readonly Change[];
  removals: readonly Resource[];
}

/** Writes in the transaction that projected. It may give a function to call once that has committed. */
export type Listener = (sql: Sql, projected: ProjectedBatch) => Promise<(() => void) | void>;

/** The one way to change resources, so that no change goes by without its listeners. */
@Injectable()
export class ResourceWriter {
  private readonly listeners: Listener[] = [];

  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
  ) {}

  listen(listener: Listener): void {
    this.listeners.push(listener);
  }

  /** Runs `work` in a transaction, then saves its projection. `events` are those it took as work. */
  async run<Result>(
    work: (sql: Sql, projection: ResourceBatch, events: WorkItem[]) => Promise<Result>,
  ): Promise<Result> {
    const { result, followUps } = await this.database.transaction(async (sql) => {
      const projection = new ResourceBatch(sql, instantAt(this.clock.now()));
      const { changes, removals } = projection;
      const projected = { events: [] as WorkItem[], changes, removals };
      const outcome = await work(sql, projection, projected.events);
      await projection.save();
      const afterCommit = [];
      if (projected.events.length + changes.length + removals.length > 0) {
        for (const listener of this.listeners) afterCommit.push(await listener(sql, projected));
      }
      return { result: outcome, followUps: afterCommit };
    });
    for (const followUp of followUps) followUp?.();
    return result;
  }
}
