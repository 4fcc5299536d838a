import { Injectable } from '@nestjs/common';
import { Database } from '../../platform/database/database.js';
import type { Sql } from '../../platform/database/sql.js';
import { Metrics } from '../../platform/metrics/metrics.js';
import type { Instant } from '../../platform/values/instant.js';
import type { UpgradeReport } from './upgrade-report.dto.js';

/** Where an upgrade goes on. */
export interface Position {
  format: number;
  stage: number;
  after_seq: string;
}

const LATEST = `
  SELECT finished_at IS NOT NULL AS complete, done::float8, total::float8, old_until
  FROM tangguh.upgrades ORDER BY format DESC LIMIT 1`;
const CLAIM = `
  SELECT format, stage, after_seq FROM tangguh.upgrades
  WHERE format = (SELECT min(format) FROM tangguh.upgrades WHERE finished_at IS NULL)
    AND finished_at IS NULL FOR UPDATE SKIP LOCKED`;
const ADVANCE = `
  UPDATE tangguh.upgrades SET stage = $2, after_seq = $3, done = least(done + $4, total) WHERE format = $1`;
// What live events had upgraded ahead of its turn was never counted.
const FINISH = 'UPDATE tangguh.upgrades SET finished_at = $2, done = total WHERE format = $1';

/** Keeps an upgrade's position in the database, so that any replica can go on from it. */
@Injectable()
export class UpgradeProgress {
  constructor(
    private readonly database: Database,
    metrics: Metrics,
  ) {
    const remaining = metrics.gauge(
      'webhook_upgrade_remaining',
      'Events and resources of an earlier release that wait for the upgrade',
    );
    metrics.onScrape(async () => {
      const { complete, done, total } = await this.report();
      remaining.set(complete ? 0 : Math.max(total - done, 1));
    });
  }

  async report(): Promise<UpgradeReport> {
    const [latest] = await this.database.query<UpgradeReport>(LATEST);
    const { complete = true, done = 0, total = 0 } = latest ?? {};
    return { complete, done, total };
  }

  /** When the last event before the migration came. */
  async oldUntil(sql: Sql): Promise<Instant | undefined> {
    const [latest] = await sql.query<{ old_until: Instant | null }>(LATEST);
    return latest?.old_until ?? undefined;
  }

  /** Locks the position until the transaction ends. Gives nothing if another replica has it. */
  async claim(sql: Sql): Promise<Position | undefined> {
    return (await sql.query<Position>(CLAIM))[0];
  }

  async advance(sql: Sql, { format, stage, after_seq }: Position, done: number): Promise<void> {
    await sql.query(ADVANCE, [format, stage, after_seq, done]);
  }

  async finish(sql: Sql, { format }: Position, now: string): Promise<void> {
    await sql.query(FINISH, [format, now]);
  }
}
