import { Module } from '@nestjs/common';
import { IngestionModule } from '../ingestion/ingestion.module.js';
import { OpenApiService } from '../platform/openapi/openapi.service.js';
import { KINDS } from './kinds/kinds.js';
import { ProjectionSpans } from './projection/projection-spans.js';
import { ResourceWriter } from './projection/resource-writer.js';
import { EventProjector } from './projection/tracks/event-projector.js';
import { MainTrack } from './projection/tracks/main-track.js';
import { SideTracks } from './projection/tracks/side-tracks.js';
import { ChangeFeed } from './queries/changes/change-feed.js';
import { ChangesController } from './queries/changes/changes.controller.js';
import { describeChange } from './queries/changes/changes.dto.js';
import { ResourceWaiter } from './queries/changes/resource-waiter.js';
import { Waiters } from './queries/changes/waiters.js';
import { describeCsv } from './queries/csv.js';
import { EntitlementsController } from './queries/entitlements/entitlements.controller.js';
import { EntitlementsService } from './queries/entitlements/entitlements.service.js';
import { MovementRepository } from './queries/movements/movement.repository.js';
import { MovementsController } from './queries/movements/movements.controller.js';
import { ResourceRepository } from './queries/resource.repository.js';
import { resourcesController } from './queries/resources.controller.js';
import { timelineController } from './queries/timeline/timeline.controller.js';
import { TimelineService } from './queries/timeline/timeline.service.js';
import { SumMerger } from './queries/totals/sum-merger.js';
import { TotalsController } from './queries/totals/totals.controller.js';
import { TotalsService } from './queries/totals/totals.service.js';
import { UpgradeStatus } from './projection/upgrade-status.js';

@Module({
  imports: [IngestionModule],
  controllers: [
    ...KINDS.map(resourcesController),
    ...KINDS.map(timelineController),
    ChangesController,
    MovementsController,
    TotalsController,
    EntitlementsController,
  ],
  providers: [
    EventProjector,
    ProjectionSpans,
    MainTrack,
    SideTracks,
    ResourceWriter,
    ResourceRepository,
    ChangeFeed,
    Waiters,
    ResourceWaiter,
    MovementRepository,
    SumMerger,
    TotalsService,
    EntitlementsService,
    TimelineService,
    UpgradeStatus,
  ],
  exports: [ResourceWriter, ResourceRepository, UpgradeStatus],
})
export class DomainModule {
  constructor(openApi: OpenApiService) {
    openApi.extend(describeCsv);
    openApi.extend(describeChange);
  }
}
