import { Get, Query } from '@nestjs/common';
import { Allow } from '../platform/access/roles.js';
import { ApiController, Operation } from '../platform/http/api-controller.js';
import { type Page, ReturnsPage } from '../platform/http/page.js';
import { Rejection, RejectionQuery } from './rejection.dto.js';
import { MAX_REJECTIONS } from './traffic-counter.js';
import { TrafficRepository } from './traffic.repository.js';

@ApiController('v1/rejections', 'Sources')
export class RejectionsController {
  constructor(private readonly traffic: TrafficRepository) {}

  @Get()
  @Allow('support')
  @Operation(`List refused requests: the latest ${MAX_REJECTIONS} of each source and reason`)
  @ReturnsPage(Rejection)
  list(@Query() query: RejectionQuery): Promise<Page<Rejection>> {
    return this.traffic.listRejections(query);
  }
}
