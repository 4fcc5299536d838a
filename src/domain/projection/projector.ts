import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import type { Counter, Histogram } from 'prom-client';
import type { Outcome, WorkItem } from '../../ingestion/event-rows.js';
import { type SeqRange, WorkQueue } from '../../ingestion/work-queue.js';
import { Database } from '../../platform/database/database.js';
import { DatabaseUnavailable } from '../../platform/database/errors.js';
import { Log, type LogFields, stackOf } from '../../platform/logging/log.js';
import { Metrics } from '../../platform/metrics/metrics.js';
import { Clock } from '../../platform/scheduling/clock.js';
import { Loop, Scheduler } from '../../platform/scheduling/scheduler.js';
import { instantAt } from '../../platform/values/instant.js';
import { messageOf } from '../../platform/values/refusal.js';
import { excerpt } from '../../platform/values/text.js';
import { ResourceWriter } from './resource-writer.js';

const LAST_SEQ = String(2n ** 63n - 1n);
/** How often the queue is read from its start, for retries and for what other replicas left behind. */
const FULL_SCAN_INTERVAL_MS = 1000;
/** After a batch the projector pauses, so that the next batch is larger and costs less per event. */
const PAUSE_PER_EVENT_MS = 3;
const MAX_PAUSE_MS = 40;
/** The waits before an event that threw is tried again. After the last one, it has `failed`. */
const RETRY_WAITS_MS = [250, 1000];

/** The background loop that turns stored events into resources. Replicas share the work. */
@Injectable()
export class Projector {
  private readonly loop: Loop;
  private readonly latency: Histogram;
  private readonly errors: Counter;
  /** The lowest `seq` known to wait. Starting there skips the dead rows that finished work leaves. */
  private lowestWaiting = Infinity;
  private scannedAt = -Infinity;

  constructor(
    private readonly database: Database,
    private readonly queue: WorkQueue,
    private readonly writer: ResourceWriter,
    private readonly clock: Clock,
    private readonly log: Log,
    metrics: Metrics,
    scheduler: Scheduler,
  ) {
    this.loop = scheduler.every(FULL_SCAN_INTERVAL_MS, 'projector', () => this.step());
    this.latency = metrics.seconds('webhook_projection_seconds', 'From arrival to projection');
    this.errors = metrics.counter('webhook_processing_error_total', 'Projections that threw');
    queue.onAdded((seq) => this.wake(seq));
  }

  private wake(seq: number): void {
    this.lowestWaiting = Math.min(this.lowestWaiting, seq);
    this.loop.wake();
  }

  private async step(): Promise<void> {
    const fullScan =
      this.lowestWaiting === Infinity || performance.now() - this.scannedAt > FULL_SCAN_INTERVAL_MS;
    if (fullScan) this.scannedAt = performance.now();
    const first = String(fullScan ? 0 : this.lowestWaiting);
    this.lowestWaiting = Infinity;

    const events = await this.project({ first, last: LAST_SEQ });
    if (this.queue.isFull(events)) this.wake(Number(events.at(-1)?.seq) + 1);
    else if (events.length > 0)
      await sleep(Math.min(events.length * PAUSE_PER_EVENT_MS, MAX_PAUSE_MS));
  }

  /** Projects one batch from a range. If that throws, the batch is halved until one event fails alone. */
  private async project(range: SeqRange): Promise<WorkItem[]> {
    let events: WorkItem[] = [];
    try {
      const outcomes = await this.writer.transaction(async (sql, batch) => {
        const now = this.clock.iso();
        // A transaction that starts again takes no newer events, or those could make it start again forever.
        const last = events.at(-1)?.seq ?? range.last;
        events = await this.queue.claim(sql, { ...range, last }, now);
        if (events.length === 0) return [];
        const results = await batch.apply(await this.writer.upToDate(sql, events));
        await this.queue.finish(sql, results, now);
        return results;
      });
      this.report(events, outcomes);
    } catch (error) {
      const [only, ...rest] = events;
      if (error instanceof DatabaseUnavailable || !only) throw error;
      if (rest.length === 0) {
        await this.fail(only, error);
      } else {
        const middle = events.length >> 1;
        for (const half of [events.slice(0, middle), events.slice(middle)]) {
          await this.project({
            first: half[0]?.seq ?? LAST_SEQ,
            last: half.at(-1)?.seq ?? LAST_SEQ,
          });
        }
      }
    }
    return events;
  }

  private report(events: readonly WorkItem[], outcomes: readonly Outcome[]): void {
    const now = this.clock.now();
    events.forEach((event, index) => {
      if (event.fresh) this.latency.observe((now - Date.parse(event.received_at)) / 1000);
      if (outcomes[index]?.status === 'stale')
        this.log.info(logFields(event, 'stale'), 'projection');
    });
  }

  private async fail(event: WorkItem, error: unknown): Promise<void> {
    this.errors.inc();
    const { seq, tries } = event;
    const details = excerpt(messageOf(error));
    const wait = RETRY_WAITS_MS[tries];
    if (wait !== undefined)
      return this.queue.postpone(seq, instantAt(this.clock.now() + wait), details);

    const reason = 'processing_error';
    await this.database.transaction((sql) =>
      this.queue.finish(sql, [{ seq, status: 'failed', reason, details }], this.clock.iso()),
    );
    this.log.error(
      { ...logFields(event, 'failed'), reason, details, stack: stackOf(error) },
      'projection',
    );
  }
}

function logFields({ source, event_id, resource_id }: WorkItem, status: string): LogFields {
  return { source, event_id, resource_id, status, reason: status };
}
