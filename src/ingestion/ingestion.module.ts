import { Module } from '@nestjs/common';
import { DomainModule } from '../domain/domain.module.js';
import { EventsController } from './api/events.controller.js';
import { EventLog } from './event-log.js';
import { EventRepository } from './event.repository.js';

@Module({
  imports: [DomainModule],
  controllers: [EventsController],
  providers: [EventLog, EventRepository],
  exports: [EventLog, EventRepository],
})
export class IngestionModule {}
