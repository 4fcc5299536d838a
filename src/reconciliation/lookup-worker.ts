import { Injectable } from '@nestjs/common';
import type { Counter } from 'prom-client';
import { OutcomeRepository } from '../ingestion/outcome.repository.js';
import { Database } from '../platform/database/database.js';
import { DatabaseUnavailable } from '../platform/database/errors.js';
import { Log } from '../platform/logging/log.js';
import { Metrics } from '../platform/metrics/metrics.js';
import { Clock } from '../platform/scheduling/clock.js';
import { messageOf } from '../platform/values/refusal.js';
import { excerpt } from '../platform/values/text.js';
import { ApiFailure, type Get } from '../providers/provider-api.js';
import { Answers } from './answers.js';
import { type AskableSource, type Lookup, SWEEP } from './lookup.js';
import { Postponed, ProviderCalls } from './provider-calls.js';
import { finishLookup } from './sql/finish-lookup.js';
import { Sweeps, type SweptPage } from './sweeps.js';
import { type Result, verdictOn } from './verdict.js';

/** Tries one claimed lookup, and records how it went. */
@Injectable()
export class LookupWorker {
  private readonly tried: Counter;

  constructor(
    private readonly database: Database,
    private readonly calls: ProviderCalls,
    private readonly answers: Answers,
    private readonly outcomes: OutcomeRepository,
    private readonly sweeps: Sweeps,
    private readonly clock: Clock,
    private readonly log: Log,
    metrics: Metrics,
  ) {
    const help = "Tries at a lookup, or at a page of a provider's list";
    this.tried = metrics.counter('webhook_lookups_total', help, ['source', 'outcome']);
  }

  async work(source: AskableSource, lookup: Lookup): Promise<void> {
    const began = this.clock.now();
    const get = this.calls.getFor(source, lookup);
    let page: SweptPage | undefined;
    let result: Result;
    try {
      if (lookup.type === SWEEP) page = await this.sweeps.sweepPage(source, lookup.id, get);
      result = page
        ? { outcome: 'found', againAt: page.againAt }
        : await this.fetch(source, lookup, get);
    } catch (error) {
      result = await this.resultOf(error, source, lookup);
    }

    const verdict = verdictOn(lookup, result, began, this.clock.now());
    await this.database.transaction(async (sql) => {
      if (!(await finishLookup(sql, lookup, verdict))) return;
      if (lookup.awaited && verdict.events)
        await this.outcomes.settleWaiting(sql, lookup, verdict.events);
      await page?.save(sql);
    });
    this.report(lookup, result);
  }

  private async fetch(source: AskableSource, lookup: Lookup, get: Get): Promise<Result> {
    const { type, id, notify } = lookup;
    const bodies = await source.provider.api.fetch({ type, id }, get);
    if (bodies.length === 0) {
      return { outcome: 'not_found', details: `the provider knows no ${type} ${id}` };
    }
    await this.answers.append(source, bodies, notify);
    return { outcome: 'found' };
  }

  private async resultOf(error: unknown, source: AskableSource, lookup: Lookup): Promise<Result> {
    if (error instanceof Postponed) return { outcome: 'postponed', until: error.until };
    if (error instanceof DatabaseUnavailable) throw error;
    const details = excerpt(messageOf(error).replaceAll(source.lookups.key, '[key]'), 400);
    if (!(error instanceof ApiFailure)) return { outcome: 'failed', details };
    // The made-up ids in a dashboard's test notification are refused as malformed.
    if (error.status === 400 && lookup.type !== SWEEP) return { outcome: 'not_found', details };
    return { outcome: 'failed', details, retryAfter: await this.calls.heed(source, error) };
  }

  private report({ source, type, id, tries, awaited }: Lookup, result: Result): void {
    if (result.outcome === 'postponed' || (type === SWEEP && id === 'unfinished')) return;
    const { outcome } = result;
    this.tried.inc({ source, outcome });
    if (outcome === 'failed' || (outcome === 'not_found' && awaited)) {
      const { details } = result;
      this.log.warn({ source, type, id, try: tries + 1, reason: outcome, details }, 'lookup');
    }
  }
}
