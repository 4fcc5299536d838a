import { Module } from '@nestjs/common';
import { DomainModule } from '../../domain/domain.module.js';
import { IngestionModule } from '../../ingestion/ingestion.module.js';
import { EventUpgrader } from './event-upgrader.js';
import { UpgradeProgress } from './upgrade-progress.js';
import { UpgradeRunner } from './upgrade-runner.js';
import { UpgradeService } from './upgrade.service.js';

@Module({
  imports: [DomainModule, IngestionModule],
  providers: [EventUpgrader, UpgradeProgress, UpgradeRunner, UpgradeService],
  exports: [UpgradeProgress, UpgradeService],
})
export class UpgradeModule {}
