import { type DynamicModule, Module } from '@nestjs/common';
import { APP_FILTER } from '@nestjs/core';
import { Bodies } from './api/bodies.js';
import { ErrorFilter } from './api/errors.js';
import { Clock } from './background/clock.js';
import { Loops } from './background/loops.js';
import { Settings } from './config/settings.js';
import { DashboardModule } from './dashboard/dashboard.module.js';
import { Database } from './database/database.js';
import { Upkeep } from './database/upkeep.js';
import { DeliveryModule } from './delivery/delivery.module.js';
import { DomainModule } from './domain/domain.module.js';
import { ErasureModule } from './erasure/erasure.module.js';
import { HealthModule } from './health/health.module.js';
import { ImportModule } from './import/import.module.js';
import { IngestionModule } from './ingestion/ingestion.module.js';
import { Backlogs } from './observability/backlogs.js';
import { Log } from './observability/log.js';
import { Metrics } from './observability/metrics.js';
import { OverviewModule } from './overview/overview.module.js';
import { ReconciliationModule } from './reconciliation/reconciliation.module.js';
import { ReferenceModule } from './reference/reference.module.js';
import { RepairModule } from './repair/repair.module.js';
import { RetentionModule } from './retention/retention.module.js';
import { TimelineModule } from './timeline/timeline.module.js';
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
    ReferenceModule,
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
      Loops,
      Bodies,
    ];
    return {
      module: AppModule,
      global: true,
      providers: [...shared, Upkeep, { provide: APP_FILTER, useClass: ErrorFilter }],
      exports: shared,
    };
  }
}
