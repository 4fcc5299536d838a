import { Body, Delete, Get, Param, Patch, Post, Query } from '@nestjs/common';
import { ApiNoContentResponse } from '@nestjs/swagger';
import { ApiController, Operation } from '../../platform/http/api-controller.js';
import { type Page, PageQuery, ReturnsPage } from '../../platform/http/page.js';
import { EndpointsService } from '../endpoints/endpoints.service.js';
import { TestMessageService } from '../endpoints/test-message.service.js';
import {
  Endpoint,
  EndpointChanges,
  EndpointWithSecret,
  NewEndpoint,
  TestResult,
} from './endpoint.dto.js';

@ApiController('v1/endpoints', 'Endpoints')
export class EndpointsController {
  constructor(
    private readonly endpoints: EndpointsService,
    private readonly testMessages: TestMessageService,
  ) {}

  @Post()
  @Operation('Create an endpoint', EndpointWithSecret, 201)
  create(@Body() endpoint: NewEndpoint): Promise<EndpointWithSecret> {
    return this.endpoints.create(endpoint);
  }

  @Get()
  @Operation('List endpoints')
  @ReturnsPage(Endpoint)
  list(@Query() query: PageQuery): Promise<Page<Endpoint>> {
    return this.endpoints.list(query);
  }

  @Get(':id')
  @Operation('Get one endpoint', Endpoint)
  get(@Param('id') id: string): Promise<Endpoint> {
    return this.endpoints.get(id);
  }

  @Patch(':id')
  @Operation('Change, disable or enable an endpoint', Endpoint)
  update(@Param('id') id: string, @Body() changes: EndpointChanges): Promise<Endpoint> {
    return this.endpoints.update(id, changes);
  }

  @Delete(':id')
  @Operation('Delete an endpoint and its deliveries', undefined, 204)
  @ApiNoContentResponse({ description: 'It is sent nothing more' })
  delete(@Param('id') id: string): Promise<void> {
    return this.endpoints.delete(id);
  }

  @Post(':id/rotate-secret')
  @Operation('Make a new secret; the old one signs too for 24 hours', EndpointWithSecret)
  rotateSecret(@Param('id') id: string): Promise<EndpointWithSecret> {
    return this.endpoints.rotateSecret(id);
  }

  @Post(':id/test')
  @Operation('Send an `endpoint.test` message now, and show the answer', TestResult)
  test(@Param('id') id: string): Promise<TestResult> {
    return this.testMessages.send(id);
  }
}
