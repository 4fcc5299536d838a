import { Module } from '@nestjs/common';
import { DomainModule } from '../domain/domain.module.js';
import { EventsController } from './api/events.controller.js';
import { EventLog } from './event-log.js';
import { Events } from './events.js';

@Module({
  imports: [DomainModule],
  controllers: [EventsController],
  providers: [EventLog, Events],
  exports: [EventLog, Events],
})
export class IngestionModule {}
