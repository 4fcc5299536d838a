import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { Scheduler } from '../scheduling/scheduler.js';
import { Database } from './database.js';

const MERGE_COUNTS = `
  WITH left_behind AS (
    DELETE FROM tangguh.counts WHERE ctid = ANY (ARRAY(
      SELECT ctid FROM tangguh.counts WHERE backend NOT IN (SELECT pid FROM pg_stat_activity)
      FOR UPDATE SKIP LOCKED))
    RETURNING subject, status, n)
  INSERT INTO tangguh.counts AS c
  SELECT subject, status, pg_backend_pid(), sum(n) FROM left_behind GROUP BY subject, status
  ON CONFLICT (subject, status, backend) DO UPDATE SET n = c.n + excluded.n`;

const CHURNED_TABLES = `
  SELECT relid::regclass::text AS name FROM pg_stat_user_tables
  WHERE n_dead_tup + n_mod_since_analyze > 1000 + n_live_tup / 5`;

// A replica that freezes or is cut off in the middle of a message keeps its locks, and
// idle_in_transaction_session_timeout does not cover that.
const END_ABANDONED = `
  SELECT pg_terminate_backend(pid) FROM pg_stat_get_activity(NULL)
  WHERE application_name = 'tangguh' AND pg_get_userbyid(usesysid) = current_user
    AND datid = (SELECT oid FROM pg_database WHERE datname = current_database())
    AND state = 'active' AND wait_event IN ('ClientRead', 'ClientWrite')
    AND query_start < now() - interval '6s'`;

/** Keeps the database in shape, and closes it last of all. */
@Injectable()
export class DatabaseMaintenance implements OnApplicationShutdown {
  constructor(
    private readonly database: Database,
    scheduler: Scheduler,
  ) {
    scheduler.every(60_000, 'upkeep', async () => {
      await database.query(MERGE_COUNTS);
      if (database.embedded) await this.standInForServerProcesses();
    });
    if (database.embedded) return;
    scheduler.every(
      3000,
      'abandoned transactions',
      async () => void (await database.query(END_ABANDONED)),
    );
  }

  onApplicationShutdown(): Promise<void> {
    return this.database.close();
  }

  /** The embedded database is a single process: it has no autovacuum and no checkpointer. */
  private async standInForServerProcesses(): Promise<void> {
    await this.database.query('SELECT pg_stat_force_next_flush()');
    for (const { name } of await this.database.query<{ name: string }>(CHURNED_TABLES)) {
      await this.database.query(`VACUUM ANALYZE ${name}`);
    }
    await this.database.query('CHECKPOINT');
  }
}
