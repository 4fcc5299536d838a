import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { Scheduler } from '../scheduling/scheduler.js';
import { INTAKE } from './caller.js';
import { Database } from './database.js';

// Each connection counts in rows of its own, so that none waits for another. This merges the rows of
// connections that have ended.
const MERGE_COUNTS = `
  WITH left_behind AS (
    DELETE FROM tangguh.counts WHERE ctid = ANY (ARRAY(
      SELECT ctid FROM tangguh.counts WHERE backend NOT IN (SELECT pid FROM pg_stat_activity)
      FOR UPDATE SKIP LOCKED))
    RETURNING subject, status, n)
  INSERT INTO tangguh.counts AS c
  SELECT subject, status, pg_backend_pid(), sum(n) FROM left_behind GROUP BY subject, status
  ON CONFLICT (subject, status, backend) DO UPDATE SET n = c.n + excluded.n`;

const TABLES_TO_VACUUM = `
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

/** Runs the database's periodic maintenance, and closes the pool after everything else has stopped. */
@Injectable()
export class DatabaseMaintenance implements OnApplicationShutdown {
  constructor(
    private readonly database: Database,
    scheduler: Scheduler,
  ) {
    scheduler.every(60_000, 'maintenance', async () => {
      await database.query(MERGE_COUNTS);
      if (database.embedded) await this.vacuumAndCheckpoint();
    });
    if (database.embedded) return;
    scheduler.every(
      3000,
      'abandoned transactions',
      async () => void (await database.query(END_ABANDONED)),
      // What waits for the abandoned locks may hold all other connections.
      INTAKE,
    );
  }

  onApplicationShutdown(): Promise<void> {
    return this.database.close();
  }

  /** The embedded database is a single process: it has no autovacuum and no checkpointer. */
  private async vacuumAndCheckpoint(): Promise<void> {
    await this.database.query('SELECT pg_stat_force_next_flush()');
    for (const { name } of await this.database.query<{ name: string }>(TABLES_TO_VACUUM)) {
      await this.database.query(`VACUUM ANALYZE ${name}`);
    }
    await this.database.query('CHECKPOINT');
  }
}
