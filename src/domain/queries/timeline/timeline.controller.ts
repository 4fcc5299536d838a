import { Get, Query, type Type } from '@nestjs/common';
import { ApiController, Operation } from '../../../platform/http/api-controller.js';
import { type Page, PageQuery, ReturnsPage } from '../../../platform/http/page.js';
import { named } from '../../../platform/http/response-fields.js';
import { Allow } from '../../../platform/access/roles.js';
import { type Kind, titleOf } from '../../kinds/kinds.js';
import type { ResourceKey } from '../../kinds/resource.js';
import { Key, KeyParams, pathOf } from '../resource-route.js';
import { TimelineEvent } from './timeline.dto.js';
import { TimelineService } from './timeline.service.js';

const ALSO_LISTED: Partial<Record<Kind, string>> = {
  order: ', with the events of its payments and invoices',
  invoice: ', with the events that moved the money of its payments',
};

export function timelineController(kind: Kind): Type {
  @ApiController(`v1/${kind}s`, `${titleOf(kind)}s`)
  class TimelineController {
    constructor(private readonly timelines: TimelineService) {}

    @Get(`${pathOf(kind)}/events`)
    @KeyParams(kind)
    @Allow('read')
    @Operation(`Get the timeline of one ${kind}${ALSO_LISTED[kind] ?? ''}`)
    @ReturnsPage(TimelineEvent)
    read(@Key(kind) key: ResourceKey, @Query() page: PageQuery): Promise<Page<TimelineEvent>> {
      return this.timelines.read(key, page);
    }
  }
  return named(`${titleOf(kind)}TimelineController`, TimelineController);
}
