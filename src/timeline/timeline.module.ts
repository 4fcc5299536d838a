import { Module } from '@nestjs/common';
import { KINDS } from '../facts/kinds.js';
import { timelineController } from './timeline.controller.js';
import { Timelines } from './timelines.js';

@Module({ controllers: KINDS.map(timelineController), providers: [Timelines] })
export class TimelineModule {}
