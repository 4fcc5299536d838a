import { Injectable } from '@nestjs/common';
import { BACKGROUND, impatient } from '../../platform/database/caller.js';
import { Database } from '../../platform/database/database.js';
import { Clock } from '../../platform/scheduling/clock.js';
import { type Loop, Scheduler } from '../../platform/scheduling/scheduler.js';
import { purgeDeliveries } from '../sql/purge-deliveries.js';
import { rescheduleDeliveries } from '../sql/reschedule-deliveries.js';

const INTERVAL_MS = 60_000;
/** The pause between batches, which leaves the database time for other work. */
const PAUSE_MS = 10;

// Finds deleted endpoints that still have deliveries, and endpoints that have recovered. The
// subquery stands in for EXISTS: its ORDER BY needs the index on `endpoint`, while EXISTS may be
// planned as a scan of all deliveries that expects an early match.
const FIND_WORK = `
  SELECT seq AS endpoint, deleted FROM tangguh.endpoints e JOIN tangguh.lanes ON endpoint = seq
  WHERE CASE WHEN deleted
    THEN seq = (SELECT endpoint FROM tangguh.deliveries WHERE endpoint >= e.seq ORDER BY 1 LIMIT 1)
    ELSE revived_at IS NOT NULL END`;

/**
 * Changes an endpoint's whole backlog, in small batches. It purges the deliveries of a deleted
 * endpoint, and makes the retries of a recovered endpoint due.
 */
@Injectable()
export class QueueMaintenance {
  private readonly loop: Loop;
  /** For each endpoint, where its next batch starts. */
  private readonly purging = new Map<number, string>();
  private readonly rescheduling = new Map<number, number>();
  private woken = false;

  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
    scheduler: Scheduler,
  ) {
    this.loop = scheduler.every(
      INTERVAL_MS,
      'queue maintenance',
      () => this.step(),
      impatient(BACKGROUND),
    );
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
    const errors = [
      ...(await stepEach(this.purging, (endpoint, from) =>
        this.database.call(purgeDeliveries, endpoint, from),
      )),
      ...(await stepEach(this.rescheduling, (endpoint, below) =>
        this.database.call(rescheduleDeliveries, endpoint, below, this.clock.now()),
      )),
    ];
    if (this.busy || this.woken) return PAUSE_MS;
    if (errors.length > 0) throw errors[0];
    return INTERVAL_MS;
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

/**
 * Runs the next batch of each endpoint, and returns the errors. An endpoint whose batch fails is dropped
 * until the next search for work, so that the others go on.
 */
async function stepEach<Position>(
  positions: Map<number, Position>,
  batch: (endpoint: number, from: Position) => Promise<{ next: Position | null }[]>,
): Promise<unknown[]> {
  const errors: unknown[] = [];
  for (const [endpoint, from] of positions) {
    try {
      const [step] = await batch(endpoint, from);
      if (step?.next) {
        positions.set(endpoint, step.next);
        continue;
      }
    } catch (error) {
      errors.push(error);
    }
    positions.delete(endpoint);
  }
  return errors;
}
