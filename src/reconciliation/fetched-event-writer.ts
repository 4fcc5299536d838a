import { Injectable } from '@nestjs/common';
import { type Arrival, arrivalOf } from '../ingestion/arrival.js';
import { GuardedLog, type Occasion } from '../ingestion/erasure/guarded-log.js';
import { EventRepository } from '../ingestion/event.repository.js';
import { Clock } from '../platform/scheduling/clock.js';
import { type Json, writeJson } from '../platform/values/json.js';
import { Payload } from '../providers/payload.js';
import type { Source } from '../providers/source.js';

/** Appends what was fetched from providers to the event log, so that a rebuild needs no network. */
@Injectable()
export class FetchedEventWriter {
  constructor(
    private readonly events: EventRepository,
    private readonly log: GuardedLog,
    private readonly clock: Clock,
  ) {}

  /** Returns how many of the bodies were new to the log. */
  async append(
    source: Source,
    bodies: readonly Json[],
    notify: boolean,
    occasion: Occasion & { traceparent?: string },
  ): Promise<number> {
    const arrivals = this.read(source, bodies, notify, occasion.traceparent);
    const results = await this.log.append(arrivals, occasion);
    return results.filter((result) => result === 'stored').length;
  }

  /**
   * Appends a page of a backfill. Like an import, it skips erased resources and writes no messages, but
   * for a resource whose webhook waits for its lookup. That lookup would find nothing left to announce.
   */
  async appendHistory(source: Source, bodies: readonly Json[], askedSeq: string): Promise<void> {
    const arrivals = this.read(source, bodies, false);
    const ids = arrivals.flatMap(({ reading }) => reading.resource_id ?? []);
    const awaited = await this.events.awaitingLookup(source.name, ids);
    for (const arrival of arrivals) arrival.notify = awaited.has(arrival.reading.resource_id);
    await this.log.append(arrivals, { askedSeq, history: true });
  }

  private read(
    source: Source,
    bodies: readonly Json[],
    notify: boolean,
    traceparent?: string,
  ): Arrival[] {
    const circumstances = { receivedAt: this.clock.now(), notify, traceparent };
    return bodies.map((body) =>
      arrivalOf(source, new Payload(Buffer.from(writeJson(body)), {}, 'lookup'), circumstances),
    );
  }
}
