import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import type { Counter, Histogram } from 'prom-client';
import { claimWork, MAX_BYTES, MAX_EVENTS, type WorkItem } from '../../ingestion/sql/claim-work.js';
import { finishWork, type Outcome } from '../../ingestion/sql/finish-work.js';
import { Database } from '../../platform/database/database.js';
import { DatabaseUnavailable } from '../../platform/database/errors.js';
import { Log } from '../../platform/logging/log.js';
import { Metrics } from '../../platform/metrics/metrics.js';
import { Clock } from '../../platform/scheduling/clock.js';
import { type Loop, Scheduler } from '../../platform/scheduling/scheduler.js';
import { messageOf } from '../../platform/values/refusal.js';
import { excerpt } from '../../platform/values/text.js';
import { ResourceWriter } from './resource-writer.js';

const END = String(2n ** 63n - 1n);
/** How often the whole work table is read, for what other replicas left behind and for retries. */
const SWEEP_INTERVAL = 1000;
/** After a batch, the wait that lets the next one grow: per event that it had, and at most. */
const GATHER_PER_EVENT = 3;
const LONGEST_GATHER = 40;
/** The waits before an event that threw is tried again. After the last, it has `failed`. */
const RETRY_WAITS = [250, 1000];

/** Turns stored events into resources, off the request path. Replicas share the work. */
@Injectable()
export class Projector {
  private readonly loop: Loop;
  private readonly latency: Histogram;
  private readonly errors: Counter;
  /** The lowest `seq` known to wait. Starting there skips the dead rows of finished work. */
  private from = Infinity;
  private sweptAt = -Infinity;

  constructor(
    private readonly database: Database,
    private readonly projections: ResourceWriter,
    private readonly clock: Clock,
    private readonly log: Log,
    metrics: Metrics,
    scheduler: Scheduler,
  ) {
    this.loop = scheduler.every(SWEEP_INTERVAL, 'projector', () => this.step());
    this.latency = metrics.seconds('webhook_projection_seconds', 'From arrival to projection');
    this.errors = metrics.counter('webhook_processing_error_total', 'Projections that threw');
  }

  /** Says that work from `seq` on has been committed. */
  wake(seq = 0): void {
    this.from = Math.min(this.from, seq);
    this.loop.wake();
  }

  private async step(): Promise<number | void> {
    const sweep = this.from === Infinity || performance.now() - this.sweptAt > SWEEP_INTERVAL;
    if (sweep) this.sweptAt = performance.now();
    const first = sweep ? 0 : this.from;
    this.from = Infinity;

    const batch = await this.project(String(first), END);
    const bytes = batch.reduce((total, { size }) => total + size, 0);
    if (batch.length === MAX_EVENTS || bytes >= MAX_BYTES) {
      this.wake(Number(batch.at(-1)?.seq) + 1);
    } else if (batch.length > 0) {
      await sleep(Math.min(batch.length * GATHER_PER_EVENT, LONGEST_GATHER));
    }
  }

  /** Projects the waiting events of a range. If that throws, it halves the range to find the cause. */
  private async project(first: string, last: string): Promise<WorkItem[]> {
    let batch: WorkItem[] = [];
    try {
      const outcomes = await this.projections.run(async (sql, projection, events) => {
        const now = this.clock.iso();
        batch = await sql.call(claimWork, first, last, now);
        if (batch.length === 0) return [];
        events.push(...batch);
        const results = await projection.apply(batch);
        await sql.call(finishWork, JSON.stringify(results), now);
        return results;
      });
      const now = this.clock.now();
      batch.forEach((work, index) => {
        if (work.fresh) this.latency.observe((now - Date.parse(work.received_at)) / 1000);
        if (outcomes[index]?.status === 'stale') this.log.info(about(work, 'stale'), 'projection');
      });
    } catch (error) {
      const [only, ...rest] = batch;
      if (error instanceof DatabaseUnavailable || !only) throw error;
      if (rest.length === 0) {
        await this.fail(only, excerpt(messageOf(error)));
      } else {
        for (const half of [batch.slice(0, batch.length >> 1), batch.slice(batch.length >> 1)]) {
          await this.project(half[0]?.seq ?? END, half.at(-1)?.seq ?? END);
        }
      }
    }
    return batch;
  }

  private async fail(work: WorkItem, details: string): Promise<void> {
    this.errors.inc();
    const wait = RETRY_WAITS[work.tries];
    if (wait !== undefined) {
      await this.database.query(
        'UPDATE tangguh.work SET tries = tries + 1, retry_at = $2, details = coalesce(details, $3) WHERE seq = $1',
        [work.seq, new Date(this.clock.now() + wait), details],
      );
      return;
    }
    const failed: Outcome = {
      seq: work.seq,
      status: 'failed',
      reason: 'processing_error',
      details,
    };
    await this.database.call(finishWork, JSON.stringify([failed]), this.clock.iso());
    this.log.error({ ...about(work, 'failed'), reason: failed.reason, details }, 'projection');
  }
}

function about(work: WorkItem, status: string): Record<string, string | null> {
  const { source, event_id, resource_id } = work;
  return { source, event_id, resource_id, status, reason: status };
}
