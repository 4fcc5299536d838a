import { Module } from '@nestjs/common';
import { DomainModule } from '../../domain/domain.module.js';
import { IngestionModule } from '../../ingestion/ingestion.module.js';
import { UpgradeModule } from '../upgrade/upgrade.module.js';
import { RebuildController } from './rebuild.controller.js';
import { RebuildService } from './rebuild.service.js';
import { ReplayController } from './replay.controller.js';
import { ReplayService } from './replay.service.js';

@Module({
  imports: [DomainModule, IngestionModule, UpgradeModule],
  controllers: [ReplayController, RebuildController],
  providers: [ReplayService, RebuildService],
})
export class RepairModule {}
