import { Body, Post, Query } from '@nestjs/common';
import { ApiController, Operation } from '../api/api-controller.js';
import { NoQuery } from '../api/no-query.js';
import { RebuildRequest, RebuildStep } from './rebuild-shapes.js';
import { Rebuilds } from './rebuilds.js';

@ApiController('v1/rebuild', 'Maintenance')
export class RebuildController {
  constructor(private readonly rebuilds: Rebuilds) {}

  @Post()
  @Operation('Take one step of a rebuild; call again until `next_cursor` is null', RebuildStep)
  step(@Query() _: NoQuery, @Body() request: RebuildRequest): Promise<RebuildStep> {
    return this.rebuilds.step(request);
  }
}
