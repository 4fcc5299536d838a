import { Injectable } from '@nestjs/common';
import { Database } from '../../platform/database/database.js';
import { Clock } from '../../platform/scheduling/clock.js';
import { type Loop, Scheduler } from '../../platform/scheduling/scheduler.js';
import { rescheduleDeliveries } from '../sql/reschedule-deliveries.js';
import { purgeDeliveries } from '../sql/purge-deliveries.js';

const INTERVAL_MS = 60_000;
/** Between steps, so that the database has time for other work. */
const PAUSE_MS = 10;

const FIND_WORK = `
  SELECT seq AS endpoint, deleted FROM tangguh.endpoints e JOIN tangguh.lanes ON endpoint = seq
  WHERE CASE WHEN deleted
    THEN seq = (SELECT endpoint FROM tangguh.deliveries WHERE endpoint >= e.seq ORDER BY 1 LIMIT 1)
    ELSE revived_at IS NOT NULL END`;

/**
 * The work on a whole backlog, in small steps: removing a deleted endpoint's, and making due that of an
 * endpoint which has come back to life.
 */
@Injectable()
export class QueueMaintenance {
  private readonly loop: Loop;
  /** By endpoint, where each piece of work goes on. */
  private readonly purging = new Map<number, string>();
  private readonly rescheduling = new Map<number, number>();
  private woken = false;

  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
    scheduler: Scheduler,
  ) {
    this.loop = scheduler.every(INTERVAL_MS, 'tidying', () => this.step());
  }

  wake(): void {
    this.woken = true;
    this.loop.wake();
  }

  private get busy(): boolean {
    return this.purging.size + this.rescheduling.size > 0;
  }

  private async step(): Promise<number> {
    if (this.woken || !this.busy) await this.findWork();
    for (const [endpoint, from] of this.purging) {
      const [step] = await this.database.call(purgeDeliveries, endpoint, from);
      if (step?.next) this.purging.set(endpoint, step.next);
      else this.purging.delete(endpoint);
    }
    for (const [endpoint, below] of this.rescheduling) {
      const [step] = await this.database.call(
        rescheduleDeliveries,
        endpoint,
        below,
        this.clock.now(),
      );
      if (step?.next) this.rescheduling.set(endpoint, step.next);
      else this.rescheduling.delete(endpoint);
    }
    return this.busy ? PAUSE_MS : INTERVAL_MS;
  }

  private async findWork(): Promise<void> {
    this.woken = false;
    const found = await this.database.query<{ endpoint: number; deleted: boolean }>(FIND_WORK);
    for (const { endpoint, deleted } of found) {
      if (this.purging.has(endpoint) || this.rescheduling.has(endpoint)) continue;
      if (deleted) this.purging.set(endpoint, '-infinity');
      else this.rescheduling.set(endpoint, Number.MAX_SAFE_INTEGER);
    }
  }
}
