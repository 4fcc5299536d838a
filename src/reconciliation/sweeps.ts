import { Injectable } from '@nestjs/common';
import { ErasedResources } from '../ingestion/erased-resources.js';
import { Sources } from '../ingestion/sources/sources.js';
import { Database } from '../platform/database/database.js';
import type { Sql } from '../platform/database/sql.js';
import { Clock } from '../platform/scheduling/clock.js';
import type { Instant } from '../platform/values/instant.js';
import { ApiFailure, type Get } from '../providers/provider-api.js';
import { Answers } from './answers.js';
import { type Ask, type AskableSource, isAskable, PRIORITY, SWEEP } from './lookup.js';
import { queueLookups } from './sql/queue-lookups.js';
import { unfinishedPage } from './unfinished.js';

type SweepName = 'events' | 'unfinished' | 'backfill';

interface Sweep {
  since: Instant | null;
  cursor: string | null;
  started_at: Instant;
}

/** A page that has been dealt with. `save` moves its sweep on, for whoever still holds the claim. */
export interface SweptPage {
  /** When the next page is due, in Unix milliseconds. */
  againAt?: number;
  save(sql: Sql): Promise<unknown>;
}

/** The wait between two passes, and how far a pass goes back into the one before. */
const REPEATS: Partial<Record<string, { interval: number; overlap: number }>> = {
  // A provider lists an event a little late, and by its own clock.
  events: { interval: 300_000, overlap: 300_000 },
  unfinished: { interval: 60_000, overlap: 0 },
};

export function nextPageOf(source: string, name: SweepName): Ask {
  return { source, type: SWEEP, id: name, priority: PRIORITY.sweep, notify: name !== 'backfill' };
}

/** Walks through lists a page at a time, so that any replica can go on where another stopped. */
@Injectable()
export class Sweeps {
  constructor(
    private readonly sources: Sources,
    private readonly database: Database,
    private readonly clock: Clock,
    private readonly erasedResources: ErasedResources,
    private readonly answers: Answers,
  ) {}

  /** Notes each source's first start, even with no key yet. Events are missed while no replica runs. */
  async startAll(): Promise<void> {
    const now = this.clock.now();
    const sweeps = [...this.sources.values()].flatMap((source) => [
      ...(source.provider.api?.events ? [nextPageOf(source.name, 'events')] : []),
      ...(isAskable(source) ? [nextPageOf(source.name, 'unfinished')] : []),
    ]);
    if (sweeps.length === 0) return;
    await this.database.transaction(async (sql) => {
      await queueLookups(sql, sweeps, now);
      await sql.query(
        `INSERT INTO tangguh.sweeps (source, name, since, started_at)
         SELECT source, id, $2, $2 FROM jsonb_to_recordset($1) AS s(source text, id text)
         ON CONFLICT DO NOTHING`,
        [JSON.stringify(sweeps), new Date(now)],
      );
    });
  }

  async sweepPage(source: AskableSource, name: string, get: Get): Promise<SweptPage> {
    const [sweep] = await this.database.query<Sweep>(
      'SELECT since, cursor, started_at FROM tangguh.sweeps WHERE (source, name) = ($1, $2)',
      [source.name, name],
    );
    if (!sweep) return { save: () => Promise.resolve() };
    const repeat = REPEATS[name];
    const cursor = sweep.cursor ?? undefined;
    const since = sweep.since ? Date.parse(sweep.since) : 0;
    const started = repeat && !cursor ? this.clock.now() : Date.parse(sweep.started_at);

    const { found, next } =
      name === 'unfinished'
        ? await this.queueUnfinished(source, { since, until: started, cursor })
        : await this.logPage(source, name === 'backfill', since, cursor, get);

    const now = this.clock.now();
    const nextSince = repeat && !next && new Date(Math.max(since, started - repeat.overlap));
    return {
      againAt: next ? now : repeat && now + repeat.interval,
      save: (sql) =>
        sql.query(
          `UPDATE tangguh.sweeps SET since = coalesce($3, since), cursor = $4, found = found + $5,
             started_at = $6, finished_at = CASE WHEN $4::text IS NULL THEN $7::timestamptz END
           WHERE (source, name) = ($1, $2)`,
          [source.name, name, nextSince || null, next, found, new Date(started), new Date(now)],
        ),
    };
  }

  private async logPage(
    source: AskableSource,
    backfill: boolean,
    since: number,
    cursor: string | undefined,
    get: Get,
  ): Promise<{ found: number; next?: string }> {
    const { api } = source.provider;
    const request = { since: Math.floor(since / 1000), cursor };
    const page = await (backfill ? api.objects?.(request, get) : api.events?.(request, get));
    const { bodies = [], next } = page ?? {};
    if (next && next === cursor) throw new ApiFailure('the list gives the same page again');
    if (backfill) await this.answers.appendHistory(source, bodies);
    const found = backfill ? bodies.length : await this.answers.append(source, bodies, true);
    return { found, next: next || undefined };
  }

  /** Most of its lists are empty, so it goes on to the first page that is not. */
  private queueUnfinished(
    source: AskableSource,
    window: { since: number; until: number; cursor?: string },
  ): Promise<{ found: number; next?: string }> {
    return this.database.connection(async (sql) => {
      let page = await unfinishedPage(sql, this.erasedResources, source, window);
      while (page.bodies.length === 0 && page.next?.endsWith(':')) {
        page = await unfinishedPage(sql, this.erasedResources, source, {
          ...window,
          cursor: page.next,
        });
      }
      const asks = page.bodies.map((key) => ({ ...key, priority: PRIORITY.bulk, notify: true }));
      await queueLookups(sql, asks, this.clock.now());
      return { found: asks.length, next: page.next };
    });
  }
}
