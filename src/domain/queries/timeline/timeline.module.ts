import { Module } from '@nestjs/common';
import { KINDS } from '../../kinds/kinds.js';
import { timelineController } from './timeline.controller.js';
import { TimelineService } from './timeline.service.js';

@Module({ controllers: KINDS.map(timelineController), providers: [TimelineService] })
export class TimelineModule {}
