import type { WorkItem } from '../../ingestion/event-rows.js';
import type { Sql } from '../../platform/database/sql.js';
import type { ResourceKey } from '../kinds/resource.js';
import { HeldUp } from './held-up.js';

// To have stored events read again for a later format, its migration adds a row to `tangguh.upgrades` and a
// column that is null in older rows, and has the `refuse_old_release` triggers ask for that format. The two
// tests below then check that column too, and `markUpgraded` names the fields that are new.

/** Whether an earlier release stored this resource, outcome or work, and no upgrade has reached it. */
export function isOutdated(row: { mode: string | null } | undefined): boolean {
  return row?.mode === null;
}

/** The same test in SQL. */
export const OUTDATED = 'mode IS NULL';

/**
 * A transaction has met outdated resources. It must roll back and start again once they are upgraded, or
 * it would announce the upgrade's corrections as its own news.
 */
export class NotUpgraded extends HeldUp {
  constructor(keys: readonly ResourceKey[]) {
    super('some resources are not upgraded yet', keys);
  }
}

/** What projection needs of the upgrade, which is in a layer above it. */
export interface Upgrader {
  /** Writes no messages. It uses transactions of its own. */
  upgradeResources(keys: readonly ResourceKey[]): Promise<void>;
  /** Reads the outdated ones among some claimed events again, and gives all of them. */
  upgradeWork(sql: Sql, events: WorkItem[]): Promise<WorkItem[]>;
}
