import { Injectable } from '@nestjs/common';
import { Database } from '../../platform/database/database.js';
import type { Sql } from '../../platform/database/sql.js';
import { selectColumns } from '../../platform/http/page.js';
import type { Instant } from '../../platform/values/instant.js';
import { LookupEntity, SweepEntity } from '../entities.js';
import { SWEEP } from '../lookup.js';

export type SweepKey = Pick<SweepEntity, 'source' | 'name'>;

/** A sweep's state after one more page. `found` counts that page only. */
export type SweepProgress = Omit<SweepEntity, 'found'> & { found: number };

/** A sweep, with the error that its next page last failed with. */
export type SweepWithError = Omit<SweepEntity, 'cursor' | 'past_cursors'> &
  Pick<LookupEntity, 'last_error'>;

@Injectable()
export class SweepRepository {
  constructor(private readonly database: Database) {}

  find(key: SweepKey): Promise<SweepEntity | null> {
    return this.database.withRepository(SweepEntity, (sweeps) => sweeps.findOneBy(key));
  }

  listWithErrors(): Promise<SweepWithError[]> {
    return this.database.withRepository(SweepEntity, (sweeps) => {
      const query = sweeps.createQueryBuilder('s').select(
        (nextPage) =>
          nextPage
            .select('l.last_error')
            .from(LookupEntity, 'l')
            // `|| ''` hides `source` from the index on (source, priority, due_at), which would read
            // the source's whole queue. That leaves the primary key.
            .where(`l.id = s.name AND l.type = :type AND l.source || '' = s.source`, {
              type: SWEEP,
            }),
        'last_error',
      );
      selectColumns(query, 's', ['source', 'name', 'since', 'found', 'started_at', 'finished_at']);
      return query.getRawMany<SweepWithError>();
    });
  }

  /** Creates those of the sweeps that do not exist yet. */
  async createMissing(
    sql: Sql,
    keys: readonly SweepKey[],
    since: Instant | null,
    now: Instant,
  ): Promise<void> {
    await sql
      .repository(SweepEntity)
      .createQueryBuilder()
      .insert()
      .values(keys.map((key) => ({ ...key, since, started_at: now })))
      .orIgnore()
      .execute();
  }

  /** Starts a sweep from its first page, unless it is already running with the same `since`. */
  async restart(sql: Sql, key: SweepKey, since: Instant | null, now: Instant): Promise<void> {
    await this.createMissing(sql, [key], since, now);
    await sql
      .repository(SweepEntity)
      .createQueryBuilder()
      .update()
      .set({ since, started_at: now, cursor: null, found: '0', finished_at: null })
      .where(key)
      .andWhere('(finished_at IS NOT NULL OR since IS DISTINCT FROM :since)', { since })
      .execute();
  }

  async saveProgress(sql: Sql, { source, name, found, ...columns }: SweepProgress): Promise<void> {
    await sql
      .repository(SweepEntity)
      .createQueryBuilder()
      .update()
      .set({ ...columns, found: () => 'found + :found' })
      .where({ source, name })
      .setParameters({ found })
      .execute();
  }
}
