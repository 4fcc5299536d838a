import { Injectable } from '@nestjs/common';
import { keyText, type ResourceKey } from '../../domain/kinds/resource.js';
import { inParts } from '../../domain/projection/effort.js';
import { isOutdated, type Upgrader } from '../../domain/projection/outdated.js';
import { ResourceWriter } from '../../domain/projection/resource-writer.js';
import { UpgradeStatus } from '../../domain/projection/upgrade-status.js';
import type { WorkItem } from '../../ingestion/event-rows.js';
import { Database } from '../../platform/database/database.js';
import type { Sql } from '../../platform/database/sql.js';
import { chunksOf } from '../../platform/values/chunks.js';
import { batchesOf, MAX_BATCH_ROWS } from './batches.js';
import { EventUpgrader } from './event-upgrader.js';
import { markUpgraded } from './mark-upgraded.js';
import { outdatedEventsOf, outdatedNeighbors } from './sql/find-outdated.js';
import { UpgradeProgress } from './upgrade-progress.js';

/** Runs first in a transaction, and gives the resources to resolve in it. It may run more than once. */
type Preparation = (sql: Sql) => Promise<{
  keys: readonly ResourceKey[];
  /** No resource has events left that could be amended in place. */
  eventsAreRead?: boolean;
}>;

/** A transaction has resolved resources whose events may not have been read again. */
class EventsNotRead extends Error {
  constructor(readonly keys: readonly ResourceKey[]) {
    super('some events are not upgraded yet');
  }
}

/** Upgrades given resources or events, for the background run and for whatever meets them before that does. */
@Injectable()
export class UpgradeService implements Upgrader {
  constructor(
    private readonly database: Database,
    private readonly writer: ResourceWriter,
    private readonly events: EventUpgrader,
    private readonly progress: UpgradeProgress,
    private readonly status: UpgradeStatus,
  ) {
    writer.upgradeWith(this);
  }

  upgradeWork(sql: Sql, events: WorkItem[]): Promise<WorkItem[]> {
    return this.events.amendWork(sql, events);
  }

  async upgradeResources(keys: readonly ResourceKey[]): Promise<void> {
    const orders = keys.filter(({ kind }) => kind === 'order');
    const members = await this.database.call(outdatedNeighbors, JSON.stringify(orders));
    const others = [...keys.filter(({ kind }) => kind !== 'order'), ...members];
    for (const chunk of chunksOf(others, MAX_BATCH_ROWS)) {
      const alike = await this.database.call(outdatedNeighbors, JSON.stringify(chunk));
      for (const part of chunksOf([...chunk, ...alike], MAX_BATCH_ROWS)) await this.upgrade(part);
    }
    for (const chunk of chunksOf(orders, MAX_BATCH_ROWS)) await this.upgrade(chunk);
  }

  /** Upgrades those of some events that are outdated. Call it before their facts or bodies are changed. */
  async upgradeEvents(seqs: string[]): Promise<void> {
    if (!(await this.status.isComplete())) await this.amend([], seqs, new Set());
  }

  /**
   * Resolves resources from their facts, with no messages. An outdated order is passed over unless it is
   * asked for. `read` has the resources whose events are known to have been amended in place.
   */
  async resolveAgain(prepare: Preparation, read = new Set<string>()): Promise<void> {
    for (;;) {
      try {
        return await this.writer.transaction(async (sql, batch) => {
          const { keys, eventsAreRead } = await prepare(sql);
          if (keys.length === 0) return;
          const differences = await batch.recompute(keys, false, 'upgrade');

          // Only now is it known which resources are linked to those that were asked for.
          const unread = differences.flatMap(({ key, stored }) =>
            eventsAreRead || !isOutdated(stored) || read.has(keyText(key)) ? [] : key,
          );
          if (unread.length > 0) throw new EventsNotRead(unread);

          const news = markUpgraded(differences, await this.progress.oldUntil(sql));
          batch.changes = batch.changes
            .filter(({ after }) => news.has(after))
            .map((change) => ({ ...change, notify: true }));
        });
      } catch (error) {
        if (!(error instanceof EventsNotRead)) throw error;
        await this.amendInPlace(error.keys, [], read);
      }
    }
  }

  private async upgrade(keys: readonly ResourceKey[]): Promise<void> {
    const read = new Set<string>();
    await this.amend(keys, [], read);
    await inParts(keys, (some) => this.resolveAgain(() => Promise.resolve({ keys: some }), read));
  }

  /** Amends the outdated events about `keys` and among `seqs`, also those that move to another resource. */
  private async amend(
    keys: readonly ResourceKey[],
    seqs: string[],
    read: Set<string>,
  ): Promise<void> {
    await this.amendInPlace(keys, seqs, read);
    for (const batch of await this.outdatedEvents(keys, seqs)) {
      await this.resolveAgain(
        async (sql) => ({ keys: await this.events.amendAll(sql, batch) }),
        read,
      );
    }
  }

  private async amendInPlace(
    keys: readonly ResourceKey[],
    seqs: string[],
    read: Set<string>,
  ): Promise<void> {
    for (const batch of await this.outdatedEvents(keys, seqs)) {
      await this.database.transaction((sql) => this.events.amendInPlace(sql, batch));
    }
    for (const key of keys) read.add(keyText(key));
  }

  private async outdatedEvents(keys: readonly ResourceKey[], seqs: string[]): Promise<string[][]> {
    const events = await this.database.call(outdatedEventsOf, JSON.stringify(keys), seqs);
    return Array.from(batchesOf(events), (batch) => batch.map(({ seq }) => seq));
  }
}
