import { Injectable } from '@nestjs/common';
import type { Counter, Histogram } from 'prom-client';
import type { Outcome, WorkItem } from '../../../ingestion/event-rows.js';
import { WorkQueue } from '../../../ingestion/work-queue.js';
import { Database } from '../../../platform/database/database.js';
import { isOutage } from '../../../platform/database/errors.js';
import type { Sql } from '../../../platform/database/sql.js';
import { Log, type LogFields, stackOf } from '../../../platform/logging/log.js';
import { Metrics } from '../../../platform/metrics/metrics.js';
import { Clock } from '../../../platform/scheduling/clock.js';
import { type Instant, instantAt } from '../../../platform/values/instant.js';
import { messageOf } from '../../../platform/values/refusal.js';
import { excerpt } from '../../../platform/values/text.js';
import { TooHeavy, type Weight } from '../effort.js';
import { HeldUp } from '../held-up.js';
import type { ResourceBatch } from '../resource-batch.js';
import { ResourceWriter } from '../resource-writer.js';
import { explain, type Failure } from './failure.js';

/** The waits before an event that threw is tried again. After the last one, it has `failed`. */
const RETRY_WAITS_MS = [250, 1000];

export type Claim = (sql: Sql, now: Instant) => Promise<WorkItem[]>;

/** A try at one batch. If it has a `failure`, none of its events is projected. */
export interface Attempt {
  events: WorkItem[];
  failure?: Failure;
  /** It has set some of them aside. */
  leftOut?: boolean;
}

/** Turns one batch of stored events into resources, in one transaction. */
@Injectable()
export class EventProjector {
  private readonly latency: Histogram;
  private readonly errors: Counter;

  constructor(
    private readonly database: Database,
    private readonly queue: WorkQueue,
    private readonly writer: ResourceWriter,
    private readonly clock: Clock,
    private readonly log: Log,
    metrics: Metrics,
  ) {
    this.latency = metrics.seconds('webhook_projection_seconds', 'From arrival to projection');
    this.errors = metrics.counter('webhook_processing_error_total', 'Projections that threw');
  }

  /** It throws only if the events cannot be the cause. */
  async attempt(claim: Claim, weight: Weight): Promise<Attempt> {
    let events: WorkItem[] = [];
    let lastBatch: ResourceBatch | undefined;
    try {
      const { projected, outcomes } = await this.writer.transaction(async (sql, batch) => {
        const now = this.clock.iso();
        lastBatch = batch;
        // A transaction that starts again takes no newer events, or those could make it start again forever.
        events = await (events.length > 0
          ? this.queue.claimAgain(sql, events, now)
          : claim(sql, now));
        const outcomes = await this.apply(
          sql,
          batch,
          await this.writer.upToDate(sql, events),
          weight,
        );
        if (outcomes.length > 0) await this.queue.finish(sql, outcomes, now);
        return { projected: batch.events, outcomes };
      }, weight);
      this.report(projected, outcomes);
      return { events, leftOut: projected.length < events.length };
    } catch (error) {
      if (isOutage(error) || events.length === 0) throw error;
      return { events, failure: await explain(error, lastBatch, this.database) };
    }
  }

  /**
   * Sets aside the events that are known to hold up the rest, and goes on in the same transaction. If that
   * rolled back, another replica could claim them all and meet the same trouble, again and again.
   */
  private async apply(
    sql: Sql,
    batch: ResourceBatch,
    events: WorkItem[],
    weight: Weight,
  ): Promise<Outcome[]> {
    try {
      return await batch.apply(events);
    } catch (error) {
      const track = error instanceof TooHeavy ? 'slow' : 'retry';
      const canLeave = track === 'slow' ? weight !== 'heavy' : weight === 'lightest';
      const culprits = error instanceof HeldUp && canLeave ? batch.eventsAbout(error.keys) : [];
      if (culprits.length === 0) throw error;
      await this.queue.setAside(sql, track, culprits);
      return this.apply(sql, batch, [...new Set(events).difference(new Set(culprits))], weight);
    }
  }

  /** Call it for an event that has failed alone. */
  async fail(event: WorkItem, error: unknown): Promise<void> {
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

  private report(events: readonly WorkItem[], outcomes: readonly Outcome[]): void {
    const now = this.clock.now();
    events.forEach((event, index) => {
      if (event.fresh) this.latency.observe((now - Date.parse(event.received_at)) / 1000);
      if (outcomes[index]?.status === 'stale')
        this.log.info(logFields(event, 'stale'), 'projection');
    });
  }
}

function logFields({ source, event_id, resource_id }: WorkItem, status: string): LogFields {
  return { source, event_id, resource_id, status, reason: status };
}
