import { Cluster, queryOnce } from '../../test/support/postgres.ts';
import { waitFor } from '../waiting.ts';

const STANDBY = 'standby';

// These are the least safe defaults possible: a crash loses any commit that does not itself ask to
// be durable.
const SETTINGS = { synchronous_commit: 'off', wal_writer_delay: '10s', wal_keep_size: '1GB' };

/** A PostgreSQL primary with one synchronous standby. */
export class Databases {
  primary: Cluster;
  standby: Cluster;

  private constructor(primary: Cluster, standby: Cluster) {
    this.primary = primary;
    this.standby = standby;
  }

  static async start(): Promise<Databases> {
    const primary = await Cluster.create({
      ...SETTINGS,
      synchronous_standby_names: STANDBY,
      wal_retrieve_retry_interval: '100ms',
    });
    const databases = new Databases(primary, await primary.standby(STANDBY));
    await databases.synchronous();
    return databases;
  }

  crash(which: 'primary' | 'standby'): Promise<void> {
    return this[which].controlInBackground('-m', 'immediate', 'stop');
  }

  start(which: 'primary' | 'standby'): Promise<void> {
    return this[which].controlInBackground('start');
  }

  /** Throws the crashed primary away, promotes the standby, and gives it a standby of its own. */
  async promote(): Promise<void> {
    this.primary.remove();
    this.primary = this.standby;
    await this.primary.controlInBackground('promote');
    this.standby = await this.primary.standby(STANDBY);
  }

  async refuseWrites(refuse: boolean): Promise<void> {
    await queryOnce(this.primary.url, `ALTER SYSTEM SET default_transaction_read_only = ${refuse}`);
    await this.primary.controlInBackground('reload');
  }

  /** Waits until commits can complete. */
  synchronous(): Promise<void> {
    const query = `SELECT FROM pg_stat_replication WHERE sync_state = 'sync' AND state = 'streaming'`;
    return waitFor(
      'the standby',
      async () => (await queryOnce(this.primary.url, query)).length > 0,
    );
  }
}
