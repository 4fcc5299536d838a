import { Body, Get, Param, Post, Query, Req } from '@nestjs/common';
import { ApiBody } from '@nestjs/swagger';
import type { Request } from 'express';
import { AuditTrail } from '../../platform/access/audit-trail.js';
import { Allow } from '../../platform/access/roles.js';
import { ApiController, Operation } from '../../platform/http/api-controller.js';
import { type Page, ReturnsPage } from '../../platform/http/page.js';
import { DeliveriesService } from '../deliveries.service.js';
import { Delivery, DeliveryDetail, DeliveryQuery, Retried, RetryFilter } from './delivery.dto.js';

@ApiController('v1/deliveries', 'Deliveries')
export class DeliveriesController {
  constructor(
    private readonly deliveries: DeliveriesService,
    private readonly audit: AuditTrail,
  ) {}

  @Get()
  @Allow('support')
  @Operation('List deliveries')
  @ReturnsPage(Delivery)
  list(@Query() query: DeliveryQuery): Promise<Page<Delivery>> {
    return this.deliveries.list(query, query);
  }

  @Get(':id')
  @Allow('support')
  @Operation('Get one delivery, with its body and attempts', DeliveryDetail)
  async get(@Param('id') id: string, @Req() request: Request): Promise<DeliveryDetail> {
    const delivery = await this.deliveries.get(id);
    // A forwarded event has its sender's body.
    if (delivery.body && delivery.event_type.startsWith('raw.')) await this.audit.record(request);
    return delivery;
  }

  @Post('retry')
  @ApiBody({ type: RetryFilter, required: false })
  @Operation('Send now all dead or pending deliveries that match', Retried, 202)
  async retryAll(@Query() query: RetryFilter, @Body() body: RetryFilter): Promise<Retried> {
    return { retried: await this.deliveries.retryAll({ ...query, ...body }) };
  }

  @Post(':id/retry')
  @Allow('support')
  @Operation('Send one delivery now, whatever its status', DeliveryDetail, 202)
  retry(@Param('id') id: string): Promise<DeliveryDetail> {
    return this.deliveries.retry(id);
  }
}
