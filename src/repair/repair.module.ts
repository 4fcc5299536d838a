import { Module } from '@nestjs/common';
import { DomainModule } from '../domain/domain.module.js';
import { IngestionModule } from '../ingestion/ingestion.module.js';
import { RebuildController } from './rebuild.controller.js';
import { Rebuilds } from './rebuilds.js';
import { ReplayController } from './replay.controller.js';
import { Replays } from './replays.js';

@Module({
  imports: [DomainModule, IngestionModule],
  controllers: [ReplayController, RebuildController],
  providers: [Replays, Rebuilds],
})
export class RepairModule {}
