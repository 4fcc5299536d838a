import { Body, Post, Req, Res } from '@nestjs/common';
import { ApiExtraModels, ApiOkResponse } from '@nestjs/swagger';
import type { Request, Response } from 'express';
import { ApiController, Operation } from '../../platform/http/api-controller.js';
import { requestContext } from '../../platform/http/request-context.js';
import { Outbox } from '../outbox/outbox.js';
import { NewMessage, OutboundEnvelope, Published } from './message.dto.js';

@ApiController('v1/messages', 'Deliveries')
@ApiExtraModels(OutboundEnvelope)
export class MessagesController {
  constructor(private readonly outbox: Outbox) {}

  @Post()
  @Operation('Send an event of your own to the endpoints', Published, 202)
  @ApiOkResponse({ type: Published, description: 'The event id was seen before' })
  async publish(
    @Body() message: NewMessage,
    @Req() request: Request,
    @Res({ passthrough: true }) response: Response,
  ): Promise<Published> {
    const published = await this.outbox.publish(message, requestContext(request).traceparent);
    if (published.duplicate) response.status(200);
    return published;
  }
}
