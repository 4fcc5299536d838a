import { Injectable } from '@nestjs/common';
import { Clock } from '../background/clock.js';
import { Database } from '../database/database.js';
import type { Sql } from '../database/sql.js';
import { instantAt } from '../values/instant.js';
import { type Change, Projection } from './projection.js';
import type { Resource } from './resource.js';
import type { Work } from './sql/claim-work.js';

/** What a transaction projected. */
export interface Projected {
  events: readonly Work[];
  changes: readonly Change[];
  removals: readonly Resource[];
}

/** Writes in the transaction that projected. It may give a function to call once that has committed. */
export type Listener = (sql: Sql, projected: Projected) => Promise<(() => void) | void>;

/** The one way to change resources, so that no change goes by without its listeners. */
@Injectable()
export class Projections {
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
    work: (sql: Sql, projection: Projection, events: Work[]) => Promise<Result>,
  ): Promise<Result> {
    const { result, followUps } = await this.database.transaction(async (sql) => {
      const projection = new Projection(sql, instantAt(this.clock.now()));
      const { changes, removals } = projection;
      const projected = { events: [] as Work[], changes, removals };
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
