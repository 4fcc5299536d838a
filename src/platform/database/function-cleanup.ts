import { Injectable } from '@nestjs/common';
import { escapeIdentifier } from 'pg';
import { Log } from '../logging/log.js';
import { Scheduler } from '../scheduling/scheduler.js';
import { LOCK_MIGRATIONS } from './advisory-locks.js';
import { Database } from './database.js';
import { Sql } from './sql.js';

const INTERVAL_MS = 60_000;
/** One check can miss a replica that is between two calls, or reconnecting. An hour of them cannot. */
export const QUIET_CHECKS_BEFORE_DROP = 60;

/** Drops the SQL functions of other releases once none of their replicas runs, and restores our own. */
@Injectable()
export class FunctionCleanup {
  /** How many checks in a row have seen no replica of another release. */
  private quietChecks = 0;
  /** The functions that those checks were about. */
  private watched = '';

  constructor(
    private readonly database: Database,
    private readonly log: Log,
    scheduler: Scheduler,
  ) {
    scheduler.every(INTERVAL_MS, 'function cleanup', () => this.check());
  }

  async check(): Promise<void> {
    const { functions, embedded } = this.database;
    // A check that fails has seen nothing, so the count starts again.
    const quietBefore = this.quietChecks;
    this.quietChecks = 0;

    const { missing, foreign } = await this.database.read((manager) => functions.compare(manager));
    // Another release drops them if this replica has been frozen or cut off for an hour.
    if (missing > 0) await this.underLock((sql) => functions.createMissing(sql.manager));
    if (foreign.length === 0) return;

    // The embedded database has no other replica to wait for.
    if (!embedded) {
      if (await this.database.read((manager) => functions.otherReleaseSeen(manager))) return;
      // New functions belong to a release that is about to start, which gets a full hour too.
      this.quietChecks = foreign.join() === this.watched ? quietBefore + 1 : 1;
      this.watched = foreign.join();
      if (this.quietChecks < QUIET_CHECKS_BEFORE_DROP) return;
      this.quietChecks = 0;
    }
    const names = foreign.map((name) => `tangguh.${escapeIdentifier(name)}`);
    await this.underLock((sql) => sql.query(`DROP FUNCTION IF EXISTS ${names.join(', ')}`));
    this.log.info({ functions: names.length }, 'dropped the SQL functions of other releases');
  }

  private async underLock(work: (sql: Sql) => Promise<unknown>): Promise<void> {
    await this.database.transaction(async (sql) => {
      await sql.query(LOCK_MIGRATIONS);
      await work(sql);
    });
  }
}
