import { Injectable } from '@nestjs/common';
import { LessThan, MoreThan } from 'typeorm';
import { Database } from '../../platform/database/database.js';
import type { Instant } from '../../platform/values/instant.js';
import { BacklogSampleEntity } from '../entities.js';

/** The value of one series in one step of a chart. Steps are numbered from 0. */
export interface ChartPoint {
  step: number;
  name: string;
  n: number;
}

@Injectable()
export class BacklogSampleRepository {
  constructor(private readonly database: Database) {}

  /** Stores each backlog's size, unless the minute already has a larger one. */
  async record(minute: Instant, sizes: Record<string, number | undefined>): Promise<void> {
    const rows = Object.entries(sizes).map(([name, n = 0]) => ({ minute, name, size: String(n) }));
    await this.database.withRepository(BacklogSampleEntity, (samples) =>
      samples
        .createQueryBuilder('s')
        .insert()
        .values(rows)
        .orUpdate(['size'], ['minute', 'name'], {
          overwriteCondition: { where: 'excluded.size > s.size' },
        })
        .execute(),
    );
  }

  /** The peak of each backlog in each step of `stepMs` from `start` on. */
  peakPerStep(start: Instant, stepMs: number): Promise<ChartPoint[]> {
    return this.database.withRepository(BacklogSampleEntity, (samples) =>
      samples
        .createQueryBuilder('s')
        .select('floor(extract(epoch FROM s.minute - :start) * 1000 / :stepMs)::int', 'step')
        .addSelect('s.name', 'name')
        .addSelect('max(s.size)::float8', 'n')
        .where('s.minute >= :start', { start, stepMs })
        .groupBy('step, name')
        .getRawMany<ChartPoint>(),
    );
  }

  /** Returns how many it deleted. */
  async deleteAfter(time: Instant): Promise<number> {
    const { affected } = await this.database.withRepository(BacklogSampleEntity, (samples) =>
      samples.delete({ minute: MoreThan(time) }),
    );
    return affected ?? 0;
  }

  async deleteBefore(time: Instant): Promise<void> {
    await this.database.withRepository(BacklogSampleEntity, (samples) =>
      samples.delete({ minute: LessThan(time) }),
    );
  }
}
