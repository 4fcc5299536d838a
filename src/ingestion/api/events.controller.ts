import { Get, Param, Query, Res } from '@nestjs/common';
import { ApiOkResponse } from '@nestjs/swagger';
import type { Response } from 'express';
import { AuditTrail } from '../../platform/access/audit-trail.js';
import { Allow } from '../../platform/access/roles.js';
import { ApiController, Operation } from '../../platform/http/api-controller.js';
import { type Page, ReturnsPage } from '../../platform/http/page.js';
import { UnsentAnswers } from '../../platform/http/unsent-answers.js';
import { EventRepository } from '../event.repository.js';
import { EventDetail, EventQuery, EventSummary, RawQuery } from './event.dto.js';

const BYTES = 'application/octet-stream';

@ApiController('v1/events', 'Events')
export class EventsController {
  constructor(
    private readonly events: EventRepository,
    private readonly audit: AuditTrail,
    private readonly unsent: UnsentAnswers,
  ) {}

  @Get()
  @Allow('support')
  @Operation('List events')
  @ReturnsPage(EventSummary)
  list(@Query() query: EventQuery): Promise<Page<EventSummary>> {
    return this.events.list(query, query);
  }

  @Get(':source/:event_id')
  @Allow('support')
  @Operation('Get one event, with its receipts', EventDetail)
  get(@Param('source') source: string, @Param('event_id') eventId: string): Promise<EventDetail> {
    return this.events.get(source, eventId);
  }

  @Get(':source/:event_id/raw')
  @Allow('support')
  @Operation('Get the exact bytes that were signed')
  @ApiOkResponse({ content: { [BYTES]: { schema: { type: 'string', format: 'binary' } } } })
  async raw(
    @Param('source') source: string,
    @Param('event_id') eventId: string,
    @Query() { receipt }: RawQuery,
    @Res() response: Response,
  ): Promise<void> {
    const body = await this.events.raw(source, eventId, receipt);
    this.unsent.hold(response, body.length);
    await this.audit.record(response.req);
    // Never the sender's own content type, which could make a browser run the body.
    response.type(BYTES).send(body);
  }
}
