import { Module } from '@nestjs/common';
import { DeliveryModule } from '../../delivery/delivery.module.js';
import { DomainModule } from '../../domain/domain.module.js';
import { IngestionModule } from '../../ingestion/ingestion.module.js';
import { UpgradeModule } from '../upgrade/upgrade.module.js';
import { ErasureService } from './erasure.service.js';
import { ErasuresController } from './erasures.controller.js';
import { LogReader } from './log-reader.js';

@Module({
  imports: [IngestionModule, DomainModule, DeliveryModule, UpgradeModule],
  controllers: [ErasuresController],
  providers: [ErasureService, LogReader],
})
export class ErasureModule {}
