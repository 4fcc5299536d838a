import { Module } from '@nestjs/common';
import { DomainModule } from '../../domain/domain.module.js';
import { IngestionModule } from '../../ingestion/ingestion.module.js';
import { UpgradeModule } from '../upgrade/upgrade.module.js';
import { assignmentsController } from './assignments.controller.js';
import { Assignments } from './assignments.js';
import { OrderWritesController } from './order-writes.controller.js';
import { OrderWrites } from './order-writes.js';
import { VoidsController } from './voids.controller.js';
import { Voids } from './voids.js';
import { WriteLog } from './write-log.js';

@Module({
  imports: [DomainModule, IngestionModule, UpgradeModule],
  controllers: [
    OrderWritesController,
    assignmentsController('payment'),
    assignmentsController('invoice'),
    VoidsController,
  ],
  providers: [WriteLog, OrderWrites, Assignments, Voids],
})
export class WritesModule {}
