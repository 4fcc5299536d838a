import { Injectable } from '@nestjs/common';
import { Sources } from '../../ingestion/sources/sources.js';
import { badCursor } from '../../platform/http/cursor.js';
import type { Page } from '../../platform/http/page.js';
import { Metrics } from '../../platform/metrics/metrics.js';
import { LookupReportService } from '../../reconciliation/lookup-report.service.js';
import { TrafficRepository } from '../../transport/traffic.repository.js';
import type { SourceQuery, SourceReport } from './source-report.dto.js';

/** Reports each source's settings and activity, without its secrets. */
@Injectable()
export class SourceReportService {
  constructor(
    private readonly sources: Sources,
    private readonly traffic: TrafficRepository,
    private readonly lookups: LookupReportService,
    metrics: Metrics,
  ) {
    const lastEvent = metrics.gauge(
      'webhook_last_event_timestamp_seconds',
      "When a source's last authentic webhook came",
      ['source'],
    );
    metrics.onScrape(async () => {
      for (const { name, last_event_at } of await this.list()) {
        if (last_event_at) lastEvent.set({ source: name }, Date.parse(last_event_at) / 1000);
      }
    });
  }

  async page({ limit = Infinity, cursor }: SourceQuery): Promise<Page<SourceReport>> {
    const all = await this.list();
    const start = cursor === undefined ? 0 : all.findIndex(({ name }) => name === cursor);
    if (start < 0) throw badCursor();
    return { data: all.slice(start, start + limit), next_cursor: all[start + limit]?.name ?? null };
  }

  private async list(): Promise<SourceReport[]> {
    const lastArrivals = await this.traffic.lastArrivals();
    const lookupsOf = await this.lookups.bySource();
    return [...this.sources.values()].map((source) => ({
      name: source.name,
      type: source.type,
      path: `/webhooks/${source.name}`,
      mode: source.mode,
      key_ids: [...source.secrets.keys()],
      tolerance_seconds: source.tolerance,
      order_prefix: source.orderPrefix,
      currency: source.currency ?? null,
      lookups: source.lookups !== undefined,
      confirm: source.confirm,
      last_event_at: lastArrivals.get(source.name) ?? null,
      ...lookupsOf(source.name),
    }));
  }
}
