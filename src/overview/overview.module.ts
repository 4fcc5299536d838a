import { Module } from '@nestjs/common';
import { ReconciliationModule } from '../reconciliation/reconciliation.module.js';
import { TransportModule } from '../transport/transport.module.js';
import { History } from './history.js';
import { OverviewController } from './overview.controller.js';
import { Sources } from './sources.js';
import { Stats } from './stats.js';

@Module({
  imports: [TransportModule, ReconciliationModule],
  controllers: [OverviewController],
  providers: [History, Sources, Stats],
})
export class OverviewModule {}
