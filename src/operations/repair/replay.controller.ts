import { Body, Param, Post, Query } from '@nestjs/common';
import { ApiBody } from '@nestjs/swagger';
import { EventDetail } from '../../ingestion/api/event.dto.js';
import { EventRepository } from '../../ingestion/event.repository.js';
import { Allow } from '../../platform/access/roles.js';
import { ApiController, Operation } from '../../platform/http/api-controller.js';
import { ReplayOptions, ReplayReport, ReplayRequest } from './replay.dto.js';
import { ReplayService } from './replay.service.js';

@ApiController('v1/events', 'Events')
export class ReplayController {
  constructor(
    private readonly replays: ReplayService,
    private readonly events: EventRepository,
  ) {}

  @Post('replay')
  @ApiBody({ type: ReplayRequest, required: false })
  @Operation('Read and project again all events that match a filter', ReplayReport)
  replayAll(@Query() query: ReplayRequest, @Body() request: ReplayRequest): Promise<ReplayReport> {
    return this.replays.run({ ...query, ...request });
  }

  @Post(':source/:event_id/replay')
  @Allow('support')
  @Operation('Read and project one event again', EventDetail)
  @ApiBody({ type: ReplayOptions, required: false })
  async replayOne(
    @Param('source') source: string,
    @Param('event_id') eventId: string,
    @Query() query: ReplayOptions,
    @Body() options: ReplayOptions,
  ): Promise<EventDetail> {
    await this.replays.run({ ...query, ...options, source, event_id: eventId });
    return this.events.get(source, eventId);
  }
}
