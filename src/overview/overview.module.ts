import { Module } from '@nestjs/common';
import { TransportModule } from '../transport/transport.module.js';
import { History } from './history.js';
import { OverviewController } from './overview.controller.js';
import { Sources } from './sources.js';
import { Stats } from './stats.js';

@Module({
  imports: [TransportModule],
  controllers: [OverviewController],
  providers: [History, Sources, Stats],
})
export class OverviewModule {}
