import { Get, Query, type Type } from '@nestjs/common';
import { ApiController, Operation } from '../api/api-controller.js';
import { named } from '../api/members.js';
import { type Page, PageQuery, ReturnsPage } from '../api/page.js';
import { Readable } from '../api/token.guard.js';
import { Key, KeyParams, pathOf } from '../domain/api/resource-route.js';
import { titleOf } from '../domain/api/resource-shapes.js';
import type { ResourceKey } from '../domain/resource.js';
import type { Kind } from '../facts/kinds.js';
import { TimelineEvent } from './timeline-shapes.js';
import { Timelines } from './timelines.js';

export function timelineController(kind: Kind): Type {
  const members = kind === 'order' ? ', with the events of its payments and invoices' : '';

  @ApiController(`v1/${kind}s`, `${titleOf(kind)}s`)
  class TimelineController {
    constructor(private readonly timelines: Timelines) {}

    @Get(`${pathOf(kind)}/events`)
    @KeyParams(kind)
    @Readable()
    @Operation(`Get the timeline of one ${kind}${members}`)
    @ReturnsPage(TimelineEvent)
    read(@Key(kind) key: ResourceKey, @Query() page: PageQuery): Promise<Page<TimelineEvent>> {
      return this.timelines.read(key, page);
    }
  }
  return named(`${titleOf(kind)}TimelineController`, TimelineController);
}
