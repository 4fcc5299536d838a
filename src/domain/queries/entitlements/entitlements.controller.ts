import { Get, Query } from '@nestjs/common';
import { ApiOkResponse } from '@nestjs/swagger';
import { ApiController, Operation } from '../../../platform/http/api-controller.js';
import { Allow } from '../../../platform/access/roles.js';
import { Entitlements, EntitlementsQuery } from './entitlement.dto.js';
import { EntitlementsService } from './entitlements.service.js';

@ApiController('v1/entitlements', 'Subscriptions')
export class EntitlementsController {
  constructor(private readonly entitlements: EntitlementsService) {}

  @Get()
  @Allow('read')
  @Operation('List what a user or a customer may use now')
  @ApiOkResponse({ type: Entitlements })
  list(@Query() query: EntitlementsQuery): Promise<Entitlements> {
    return this.entitlements.read(query);
  }
}
