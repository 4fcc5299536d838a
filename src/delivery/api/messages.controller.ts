import { Body, Post, Req, Res } from '@nestjs/common';
import { ApiExtraModels, ApiOkResponse } from '@nestjs/swagger';
import type { Request, Response } from 'express';
import { Allow } from '../../platform/access/roles.js';
import { ApiController, Operation } from '../../platform/http/api-controller.js';
import { requestContext } from '../../platform/http/request-context.js';
import { Refusal } from '../../platform/values/refusal.js';
import { Outbox } from '../outbox/outbox.js';
import { isOwnId, isOwnType } from '../outbox/own-types.js';
import { NewMessage, OutboundEnvelope, Published } from './message.dto.js';

@ApiController('v1/messages', 'Deliveries')
@ApiExtraModels(OutboundEnvelope)
export class MessagesController {
  constructor(private readonly outbox: Outbox) {}

  @Post()
  @Allow('app')
  @Operation('Send an event of your own to the endpoints', Published, 202)
  @ApiOkResponse({ type: Published, description: 'The event id was seen before' })
  async publish(
    @Body() message: NewMessage,
    @Req() request: Request,
    @Res({ passthrough: true }) response: Response,
  ): Promise<Published> {
    const { key, traceparent } = requestContext(request);
    if (key?.role !== 'admin') refuseOwn(message);
    const published = await this.outbox.publish(message, traceparent);
    if (published.duplicate) response.status(200);
    return published;
  }
}

function refuseOwn({ event_type, event_id }: NewMessage): void {
  const member = isOwnType(event_type) ? 'event_type' : isOwnId(event_id ?? '') && 'event_id';
  if (member)
    throw new Refusal(
      'forbidden',
      `this ${member} could be taken for Tangguh's own, so it needs the role admin`,
    );
}
