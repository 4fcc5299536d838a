import { Body, Post, Query } from '@nestjs/common';
import { ApiController, Operation } from '../../platform/http/api-controller.js';
import { NoQuery } from '../../platform/http/no-query.dto.js';
import { RebuildRequest, RebuildStep } from './rebuild.dto.js';
import { RebuildService } from './rebuild.service.js';

@ApiController('v1/rebuild', 'Maintenance')
export class RebuildController {
  constructor(private readonly rebuilds: RebuildService) {}

  @Post()
  @Operation('Take one step of a rebuild; call again until `next_cursor` is null', RebuildStep)
  step(@Query() _: NoQuery, @Body() request: RebuildRequest): Promise<RebuildStep> {
    return this.rebuilds.step(request);
  }
}
