import { Body, Get, Param, Post, Query } from '@nestjs/common';
import { ApiBody } from '@nestjs/swagger';
import { ApiController, Operation } from '../../platform/http/api-controller.js';
import { type Page, ReturnsPage } from '../../platform/http/page.js';
import { DeliveriesService } from '../deliveries.service.js';
import { Delivery, DeliveryDetail, DeliveryQuery, Retried, RetryFilter } from './delivery.dto.js';

@ApiController('v1/deliveries', 'Deliveries')
export class DeliveriesController {
  constructor(private readonly deliveries: DeliveriesService) {}

  @Get()
  @Operation('List deliveries')
  @ReturnsPage(Delivery)
  list(@Query() query: DeliveryQuery): Promise<Page<Delivery>> {
    return this.deliveries.list(query, query);
  }

  @Get(':id')
  @Operation('Get one delivery, with its body and attempts', DeliveryDetail)
  get(@Param('id') id: string): Promise<DeliveryDetail> {
    return this.deliveries.get(id);
  }

  @Post('retry')
  @ApiBody({ type: RetryFilter, required: false })
  @Operation('Send now all dead or pending deliveries that match', Retried, 202)
  async retryAll(@Query() query: RetryFilter, @Body() body: RetryFilter): Promise<Retried> {
    return { retried: await this.deliveries.retryAll({ ...query, ...body }) };
  }

  @Post(':id/retry')
  @Operation('Send one delivery now, whatever its status', DeliveryDetail, 202)
  retry(@Param('id') id: string): Promise<DeliveryDetail> {
    return this.deliveries.retry(id);
  }
}
