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
  /** The rows that have been passed over since the first stage, because they threw. */
  failed: number;
}

const LATEST = `
  SELECT finished_at IS NOT NULL AS complete, done::float8, total::float8, old_until
  FROM tangguh.upgrades ORDER BY format DESC LIMIT 1`;
const CLAIM = `
  SELECT format, stage, after_seq, failed FROM tangguh.upgrades
  WHERE format = (SELECT min(format) FROM tangguh.upgrades WHERE finished_at IS NULL)
    AND finished_at IS NULL FOR UPDATE SKIP LOCKED`;
const ADVANCE = `
  UPDATE tangguh.upgrades SET stage = $4, after_seq = $5, failed = $6, done = least(done + $7, total)
  WHERE (format, stage, after_seq) = ($1, $2, $3)`;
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

  /** Does nothing if another replica has gone on from there meanwhile. */
  async advance(sql: Sql, from: Position, to: Position, done: number): Promise<void> {
    const { format, stage, after_seq } = from;
    await sql.query(ADVANCE, [format, stage, after_seq, to.stage, to.after_seq, to.failed, done]);
  }

  async finish(sql: Sql, { format }: Position, now: string): Promise<void> {
    await sql.query(FINISH, [format, now]);
  }
}
