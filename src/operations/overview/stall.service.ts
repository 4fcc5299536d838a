import { Injectable } from '@nestjs/common';
import { WorkQueue } from '../../ingestion/work-queue.js';
import { Database } from '../../platform/database/database.js';
import { Metrics } from '../../platform/metrics/metrics.js';
import { Clock } from '../../platform/scheduling/clock.js';
import { orderOf } from '../../providers/reading.js';
import { type Stall, STALL_CAUSES } from './stall.dto.js';

const STALLED_AFTER_SECONDS = 10;
const MAX_STALLS = 5;

/**
 * These modes keep writers out. Those of vacuum, of a dump and of ordinary statements do not. A session
 * that waits for a row has a lock with such a mode too, but its `locktype` is `tuple`.
 */
const TABLE_LOCK = `
  SELECT format('the table %s is locked by the session with process id %s', c.oid::regclass, pid) AS details
  FROM pg_locks l JOIN pg_class c ON c.oid = l.relation
  WHERE granted AND locktype = 'relation'
    AND mode IN ('ShareLock', 'ShareRowExclusiveLock', 'ExclusiveLock', 'AccessExclusiveLock')
    AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
    AND relnamespace = 'tangguh'::regnamespace AND relkind = 'r'
  ORDER BY relname LIMIT 1`;

/** Names what projection is waiting for, whichever replica has met it. */
@Injectable()
export class StallService {
  constructor(
    private readonly database: Database,
    private readonly workQueue: WorkQueue,
    private readonly clock: Clock,
    metrics: Metrics,
  ) {
    const gauge = metrics.gauge(
      'webhook_projection_stall_seconds',
      'The longest wait of an event, by its cause',
      ['cause'],
    );
    metrics.onScrape(async () => {
      const stalls = await this.all();
      for (const cause of STALL_CAUSES)
        gauge.set({ cause }, stalls.find((stall) => stall.cause === cause)?.age_seconds ?? 0);
    });
  }

  async longest(): Promise<Stall[]> {
    const stalls = await this.all();
    // Every event waits for a locked table, so one is enough to tell of it.
    return stalls.slice(0, stalls[0]?.cause === 'table_locked' ? 1 : MAX_STALLS);
  }

  /** The longest first. */
  private async all(): Promise<Stall[]> {
    const now = this.clock.now();
    const waiting = (await this.workQueue.oldest())
      .map((event) => ({ ...event, age_seconds: (now - Date.parse(event.received_at)) / 1000 }))
      .filter(({ age_seconds }) => age_seconds > STALLED_AFTER_SECONDS)
      .sort((a, b) => b.age_seconds - a.age_seconds);
    if (waiting.length === 0) return [];

    const [table] = await this.database.query<{ details: string }>(TABLE_LOCK);
    return waiting.map((event): Stall => {
      const { age_seconds, source, event_id, kind, resource_id, track, error } = event;
      const byTrack = track === 'retry' ? 'locked' : (track ?? 'queued');
      return {
        cause: table ? 'table_locked' : error === null ? byTrack : 'error',
        details: table?.details ?? error,
        age_seconds,
        source,
        event_id,
        kind,
        resource_id,
        order_id: orderOf(event),
      };
    });
  }
}
