import { Injectable } from '@nestjs/common';
import { Between, type FindOperator, Not } from 'typeorm';
import { Database } from '../../platform/database/database.js';
import { Clock } from '../../platform/scheduling/clock.js';
import { type Instant, instantAt } from '../../platform/values/instant.js';
import { SkewedReplicaEntity } from '../entities.js';
import type { SkewedReplica } from './skewed-replica.dto.js';

/** A report that is not renewed for this long is of a replica that has gone. */
export const REPORT_LIFETIME_MS = 30_000;

/** Stores which replicas have a skewed clock, so that any replica can name them. */
@Injectable()
export class SkewedReplicaRepository {
  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
  ) {}

  async list(): Promise<SkewedReplica[]> {
    const rows = await this.database.withRepository(SkewedReplicaEntity, (reports) =>
      reports.find({ where: { reported_at: this.current() }, order: { replica: 'ASC' } }),
    );
    return rows.map(({ replica, skew_seconds }) => ({ replica, skew_seconds }));
  }

  /** Adds or renews a report, and deletes those that have expired. */
  async save(report: SkewedReplica): Promise<void> {
    await this.database.withRepository(SkewedReplicaEntity, async (reports) => {
      await reports.upsert({ ...report, reported_at: this.clock.iso() }, ['replica']);
      await reports.delete({ reported_at: Not(this.current()) });
    });
  }

  async remove(replica: string): Promise<void> {
    await this.database.withRepository(SkewedReplicaEntity, (reports) =>
      reports.delete({ replica }),
    );
  }

  /** The range has an upper end too, because the database's clock may have been set back. */
  private current(): FindOperator<Instant> {
    const now = this.clock.now();
    return Between(instantAt(now - REPORT_LIFETIME_MS), instantAt(now + REPORT_LIFETIME_MS));
  }
}
