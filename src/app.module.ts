import { type DynamicModule, Module } from '@nestjs/common';
import { APP_FILTER } from '@nestjs/core';
import { DeliveryModule } from './delivery/delivery.module.js';
import { DomainModule } from './domain/domain.module.js';
import { TimelineModule } from './domain/queries/timeline/timeline.module.js';
import { ImportModule } from './ingestion/import/import.module.js';
import { IngestionModule } from './ingestion/ingestion.module.js';
import { DashboardModule } from './operations/dashboard/dashboard.module.js';
import { ErasureModule } from './operations/erasure/erasure.module.js';
import { HealthModule } from './operations/health/health.module.js';
import { OverviewModule } from './operations/overview/overview.module.js';
import { RepairModule } from './operations/repair/repair.module.js';
import { RetentionModule } from './operations/retention/retention.module.js';
import { Settings } from './platform/config/settings.js';
import { Database } from './platform/database/database.js';
import { DatabaseMaintenance } from './platform/database/maintenance.js';
import { BodyReader } from './platform/http/body-reader.js';
import { ErrorFilter } from './platform/http/error-answer.js';
import { Log } from './platform/logging/log.js';
import { Backlogs } from './platform/metrics/backlogs.js';
import { Metrics } from './platform/metrics/metrics.js';
import { OpenApiModule } from './platform/openapi/openapi.module.js';
import { Clock } from './platform/scheduling/clock.js';
import { Scheduler } from './platform/scheduling/scheduler.js';
import { ReconciliationModule } from './reconciliation/reconciliation.module.js';
import { TransportModule } from './transport/transport.module.js';

/** What exists before Nest starts, and what every module may inject. */
export interface Foundations {
  settings: Settings;
  database: Database;
  clock: Clock;
  log: Log;
}

@Module({
  // Routes are tried in this order, so the busiest comes first.
  imports: [
    TransportModule,
    IngestionModule,
    DomainModule,
    DeliveryModule,
    TimelineModule,
    RepairModule,
    // After the replay, whose path would pass for a source's.
    ImportModule,
    ReconciliationModule,
    OverviewModule,
    RetentionModule,
    ErasureModule,
    HealthModule,
    OpenApiModule,
    DashboardModule,
  ],
})
export class AppModule {
  static on({ settings, database, clock, log }: Foundations): DynamicModule {
    const shared = [
      { provide: Settings, useValue: settings },
      { provide: Database, useValue: database },
      { provide: Clock, useValue: clock },
      { provide: Log, useValue: log },
      Metrics,
      Backlogs,
      Scheduler,
      BodyReader,
    ];
    return {
      module: AppModule,
      global: true,
      providers: [...shared, DatabaseMaintenance, { provide: APP_FILTER, useClass: ErrorFilter }],
      exports: shared,
    };
  }
}
