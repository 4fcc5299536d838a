import { Injectable } from '@nestjs/common';
import { ErasedResources } from '../../ingestion/erasure/erased-resources.js';
import { Sources } from '../../ingestion/sources/sources.js';
import { END_OF_LOG } from '../../ingestion/end-of-log.js';
import { Database } from '../../platform/database/database.js';
import { Clock } from '../../platform/scheduling/clock.js';
import { CLOCK_SLACK_MS } from '../../platform/scheduling/time-healer.js';
import { instantAt } from '../../platform/values/instant.js';
import type { Get } from '../../providers/provider-api.js';
import type { SweepEntity } from '../entities.js';
import { FetchedEventWriter } from '../fetched-event-writer.js';
import {
  type Lookup,
  type LookupRequest,
  type LookupSource,
  PRIORITY,
  supportsLookups,
  SWEEP,
} from '../lookup.js';
import { LookupRepository } from '../lookup.repository.js';
import { cursorsAfter } from './past-cursors.js';
import { type SweepProgress, SweepRepository } from './sweep.repository.js';
import { type UnfinishedRange, unfinishedPage } from './unfinished-page.js';

type SweepName = 'events' | 'unfinished' | 'backfill';

export interface ProcessedPage {
  /** When the next page is due, in Unix milliseconds. Absent once the sweep has ended. */
  againAt?: number;
  /** The worker saves this only if it still holds its claim on the page. */
  progress?: SweepProgress;
}

interface PageResult {
  found: number;
  /** The cursor of the next page. Absent on the last one. */
  next?: string;
}

interface Schedule {
  /** The wait between two passes. */
  intervalMs: number;
  overlapMs: number;
  /** How far back a pass looks when a wrong clock has left it unknown where the last one ended. */
  rewindMs: number;
}

const DAY_MS = 86_400_000;

/** The sweeps that repeat. */
const SCHEDULES: Partial<Record<string, Schedule>> = {
  // Passes overlap because a provider lists an event a little late, and dates it by its own clock.
  events: { intervalMs: 300_000, overlapMs: 300_000, rewindMs: 30 * DAY_MS },
  // A resource that was passed over earlier than a day ago still has later ages to reach.
  unfinished: { intervalMs: 60_000, overlapMs: 0, rewindMs: DAY_MS },
};

export function nextPageOf(source: string, name: SweepName): LookupRequest {
  return { source, type: SWEEP, id: name, priority: PRIORITY.sweep, notify: name !== 'backfill' };
}

/**
 * A sweep pages through a list for one source. There are three:
 * - `events` reads the provider's list of events, to find webhooks that never arrived.
 * - `unfinished` reads our own resources that still wait for money, and queues lookups for them.
 * - `backfill` reads the provider's existing objects, once, on request.
 *
 * Each page is a job in the queue of lookups, so any replica can continue where another stopped.
 */
@Injectable()
export class SweepService {
  constructor(
    private readonly sources: Sources,
    private readonly database: Database,
    private readonly sweeps: SweepRepository,
    private readonly lookups: LookupRepository,
    private readonly erasedResources: ErasedResources,
    private readonly fetchedEvents: FetchedEventWriter,
    private readonly clock: Clock,
  ) {}

  /**
   * Queues the repeating sweeps at each start, because webhooks are missed while no replica runs.
   * A source with no API key gets its `events` sweep too, so that once it has a key, the sweep looks
   * back to the source's first start.
   */
  async startAll(): Promise<void> {
    const now = this.clock.now();
    const pages = [...this.sources.values()].flatMap((source) => [
      ...(source.provider.api?.events ? [nextPageOf(source.name, 'events')] : []),
      ...(supportsLookups(source) ? [nextPageOf(source.name, 'unfinished')] : []),
    ]);
    if (pages.length === 0) return;
    const keys = pages.map(({ source, id }) => ({ source, name: id }));
    await this.database.transaction(async (sql) => {
      await this.lookups.queue(sql, pages, now);
      await this.sweeps.createMissing(sql, keys, instantAt(now), instantAt(now));
    });
  }

  async processPage(source: LookupSource, lookup: Lookup, get: Get): Promise<ProcessedPage> {
    const name = lookup.id;
    const key = { source: source.name, name };
    const stored = await this.sweeps.find(key);
    if (!stored) return {};
    const schedule = SCHEDULES[name];
    const sweep = schedule ? this.rewindIfAhead(stored, schedule, lookup) : stored;
    const cursor = sweep.cursor ?? undefined;
    const since = sweep.since ? Date.parse(sweep.since) : 0;
    const started = schedule && !cursor ? this.clock.now() : Date.parse(sweep.started_at);

    // A backfill is asked for once. A sweep that repeats asks anew with each page.
    const askedSeq = schedule ? await this.endOfLog() : lookup.asked_seq;
    const { found, next } =
      name === 'unfinished'
        ? await this.queueUnfinished(source, { since, until: started, cursor }, askedSeq)
        : await this.fetchPage(source, name === 'backfill', { since, cursor }, askedSeq, get);

    const now = this.clock.now();
    const progress: SweepProgress = {
      ...key,
      since:
        schedule && !next ? instantAt(Math.max(since, started - schedule.overlapMs)) : sweep.since,
      cursor: next ?? null,
      past_cursors: cursorsAfter(sweep, next),
      found,
      started_at: instantAt(started),
      finished_at: next ? null : instantAt(now),
    };
    return { againAt: next ? now : schedule && now + schedule.intervalMs, progress };
  }

  /**
   * A sweep that a wrong clock has moved into the future has been skipping all that happened. It goes
   * back, but not to before its first page was queued, which is the source's first start: what is
   * older must not write messages.
   */
  private rewindIfAhead(sweep: SweepEntity, { rewindMs }: Schedule, page: Lookup): SweepEntity {
    const now = this.clock.now();
    if (!sweep.since || Date.parse(sweep.since) <= now + CLOCK_SLACK_MS) return sweep;
    const firstStart = Math.min(Date.parse(page.asked_at), now);
    return { ...sweep, since: instantAt(Math.max(now - rewindMs, firstStart)), cursor: null };
  }

  private async endOfLog(): Promise<string> {
    const [end] = await this.database.query<{ seq: string }>(END_OF_LOG);
    return end?.seq ?? '0';
  }

  /** Fetches one page of a provider's list and appends it to the log. */
  private async fetchPage(
    source: LookupSource,
    backfill: boolean,
    { since, cursor }: { since: number; cursor?: string },
    askedSeq: string,
    get: Get,
  ): Promise<PageResult> {
    const { api } = source.provider;
    const request = { since: Math.floor(since / 1000), cursor };
    const page = await (backfill ? api.objects?.(request, get) : api.events?.(request, get));
    const { bodies = [], next } = page ?? {};
    if (backfill) await this.fetchedEvents.appendHistory(source, bodies, askedSeq);
    const found = backfill
      ? bodies.length
      : await this.fetchedEvents.append(source, bodies, true, {
          askedSeq,
          missedSince: instantAt(since),
        });
    return { found, next: next || undefined };
  }

  /** Queues lookups for the next page of unfinished resources. */
  private queueUnfinished(
    source: LookupSource,
    range: UnfinishedRange,
    askedSeq: string,
  ): Promise<PageResult> {
    return this.database.connection(async (sql) => {
      let page = await unfinishedPage(sql, this.erasedResources, source, range);
      // There is one list per age, and most are empty, so skip those within this job. A cursor that
      // ends in `:` points to the start of the next list.
      while (page.bodies.length === 0 && page.next?.endsWith(':')) {
        const rest = { ...range, cursor: page.next };
        page = await unfinishedPage(sql, this.erasedResources, source, rest);
      }
      const requests = page.bodies.map((key) => ({
        ...key,
        priority: PRIORITY.bulk,
        notify: true,
        asked_seq: askedSeq,
      }));
      await this.lookups.queue(sql, requests, this.clock.now());
      return { found: requests.length, next: page.next };
    });
  }
}
