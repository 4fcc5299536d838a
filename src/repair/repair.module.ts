import { Module } from '@nestjs/common';
import { DomainModule } from '../domain/domain.module.js';
import { IngestionModule } from '../ingestion/ingestion.module.js';
import { ReplayController } from './replay.controller.js';
import { Replays } from './replays.js';

@Module({
  imports: [DomainModule, IngestionModule],
  controllers: [ReplayController],
  providers: [Replays],
})
export class RepairModule {}
