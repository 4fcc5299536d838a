import { Body, Post, Query } from '@nestjs/common';
import { API, asCaller, persistent } from '../../platform/database/caller.js';
import { ApiController, Operation } from '../../platform/http/api-controller.js';
import { NoQuery } from '../../platform/http/no-query.dto.js';
import { Refusal } from '../../platform/values/refusal.js';
import { ErasureReport, ErasureRequest } from './erasure.dto.js';
import { ErasureService } from './erasure.service.js';

@ApiController('v1/erasures', 'Maintenance')
export class ErasuresController {
  constructor(private readonly erasures: ErasureService) {}

  @Post()
  @Operation("Remove a customer's or an order's bodies and metadata for good", ErasureReport)
  erase(@Query() _: NoQuery, @Body() request: ErasureRequest): Promise<ErasureReport> {
    const [field, ...others] = (['customer_id', 'order_id'] as const).filter((f) => request[f]);
    if (!field || others.length > 0) {
      throw new Refusal('schema_error', 'give either customer_id or order_id');
    }
    const target = { field, id: request[field] ?? '' };
    return asCaller(persistent(API), () =>
      request.dry_run ? this.erasures.plan(target) : this.erasures.erase(target),
    );
  }
}
