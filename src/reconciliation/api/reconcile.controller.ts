import { Body, Post, Query, Req, type Type } from '@nestjs/common';
import { ApiBody } from '@nestjs/swagger';
import type { Request } from 'express';
import { type Kind, titleOf } from '../../domain/kinds/kinds.js';
import type { ResourceKey } from '../../domain/kinds/resource.js';
import { Key, KeyParams, pathOf } from '../../domain/queries/resource-route.js';
import { FILTER_DTOS } from '../../domain/queries/resource.dto.js';
import { Allow } from '../../platform/access/roles.js';
import { ApiController, Operation } from '../../platform/http/api-controller.js';
import { requestContext } from '../../platform/http/request-context.js';
import { named } from '../../platform/http/response-fields.js';
import { ReconcileService } from '../reconcile.service.js';
import { Reconciled } from './lookup.dto.js';

export function reconcileController(kind: Kind): Type {
  class Filter extends FILTER_DTOS[kind] {}
  named(`${titleOf(kind)}ReconcileFilter`, Filter);

  @ApiController(`v1/${kind}s`, `${titleOf(kind)}s`)
  class ReconcileController {
    constructor(private readonly reconciler: ReconcileService) {}

    // The filter may also be in the query string. Ignoring it there would look up everything.
    @Post('reconcile')
    @ApiBody({ type: Filter, required: false })
    @Operation(`Look up all ${kind}s that match a filter`, Reconciled, 202)
    reconcileMatching(
      @Query() query: Filter,
      @Body() body: Filter,
      @Req() request: Request,
    ): Promise<Reconciled> {
      return this.reconciler.matching(
        kind,
        Object.assign(query, body),
        requestContext(request).traceparent,
      );
    }

    @Post(`${pathOf(kind)}/reconcile`)
    @Allow('support')
    @KeyParams(kind)
    @Operation(`Look up one ${kind}, whether or not it is known`, Reconciled, 202)
    reconcile(@Key(kind) key: ResourceKey, @Req() request: Request): Promise<Reconciled> {
      return this.reconciler.one(key, requestContext(request).traceparent);
    }
  }
  return named(`${titleOf(kind)}ReconcileController`, ReconcileController);
}
