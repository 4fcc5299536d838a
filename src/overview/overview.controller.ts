import { Get, Header, Query } from '@nestjs/common';
import { ApiOkResponse } from '@nestjs/swagger';
import { Registry } from 'prom-client';
import { ApiController, Operation } from '../api/api-controller.js';
import { type Page, ReturnsPage } from '../api/page.js';
import { Readable } from '../api/token.guard.js';
import { Metrics } from '../observability/metrics.js';
import { History, HistoryQuery, HistoryReport } from './history.js';
import { SourceQuery, SourceReport, Sources } from './sources.js';
import { Stats, Totals } from './stats.js';

@ApiController('', 'Overview')
export class OverviewController {
  constructor(
    private readonly sources: Sources,
    private readonly stats: Stats,
    private readonly history: History,
    private readonly metrics: Metrics,
  ) {}

  @Get('v1/sources')
  @Operation('List the sources, without their secrets')
  @ReturnsPage(SourceReport)
  listSources(@Query() query: SourceQuery): Promise<Page<SourceReport>> {
    return this.sources.page(query);
  }

  @Get('v1/stats')
  @Operation('Count events and deliveries by status', Totals)
  getStats(): Promise<Totals> {
    return this.stats.totals();
  }

  @Get('v1/stats/history')
  @Operation('Get traffic and backlogs over time', HistoryReport)
  getHistory(@Query() query: HistoryQuery): Promise<HistoryReport> {
    return this.history.read(query);
  }

  @Get('metrics')
  @Readable()
  @Header('content-type', Registry.PROMETHEUS_CONTENT_TYPE)
  @Operation('Get the metrics for Prometheus')
  @ApiOkResponse({ content: { 'text/plain': { schema: { type: 'string' } } } })
  getMetrics(): Promise<string> {
    return this.metrics.scrape();
  }
}
