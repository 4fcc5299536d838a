import { createHash } from 'node:crypto';
import { Get, Query, Req, Res, type Type } from '@nestjs/common';
import { IntersectionType } from '@nestjs/swagger';
import type { Request, Response } from 'express';
import { ApiController, Operation } from '../../platform/http/api-controller.js';
import { ReturnsPage } from '../../platform/http/page.js';
import { sendJson } from '../../platform/http/request-context.js';
import { named } from '../../platform/http/response-fields.js';
import { AllowReadToken } from '../../platform/http/token.guard.js';
import { RawJson, writeJson } from '../../platform/values/json.js';
import { type Kind, titleOf } from '../kinds/kinds.js';
import { present, type ResourceKey, SHOWN_FIELDS } from '../kinds/resource.js';
import { sendCsv } from './csv.js';
import { Key, KeyParams, pathOf } from './resource-route.js';
import { FILTER_DTOS, ListOptions, RESOURCE_DTOS, ResourceQuery } from './resource.dto.js';
import { ResourceRepository } from './resource.repository.js';

/** Makes the controller that lists and gets the resources of one kind. */
export function resourcesController(kind: Kind): Type {
  class ListQuery extends IntersectionType(FILTER_DTOS[kind], ListOptions) {}

  @ApiController(`v1/${kind}s`, `${titleOf(kind)}s`)
  class ResourcesController {
    constructor(private readonly resources: ResourceRepository) {}

    @Get()
    @AllowReadToken()
    @Operation(`List ${kind}s`)
    @ReturnsPage(RESOURCE_DTOS[kind])
    async list(@Query() query: ListQuery, @Res() response: Response): Promise<void> {
      if (query.format === 'csv') {
        return sendCsv(response, `${kind}s`, SHOWN_FIELDS[kind], this.resources.all(kind, query));
      }
      const page = await this.resources.list(kind, query, query);
      sendJson(response, 200, writeJson({ ...page, data: page.data.map(present) }));
    }

    @Get(pathOf(kind))
    @KeyParams(kind)
    @AllowReadToken()
    @Operation(`Get one ${kind}`, RESOURCE_DTOS[kind])
    async get(
      @Key(kind) key: ResourceKey,
      @Query() { as_of }: ResourceQuery,
      @Req() request: Request,
      @Res({ passthrough: true }) response: Response,
    ): Promise<RawJson> {
      const resource = await (as_of ? this.resources.asOf(key, as_of) : this.resources.get(key));
      const json = writeJson(present(resource));
      const tag = `"${createHash('sha256').update(json).digest('base64url').slice(0, 22)}"`;
      response.setHeader('etag', tag);
      // Express would ignore the tag beside `Cache-Control: no-cache`, which `fetch` always adds.
      if (request.headers['if-none-match']?.includes(tag)) response.status(304);
      return new RawJson(json);
    }
  }
  return named(`${titleOf(kind)}sController`, ResourcesController);
}
