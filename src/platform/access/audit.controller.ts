import { Get, Query } from '@nestjs/common';
import { ApiController, Operation } from '../http/api-controller.js';
import { type Page, ReturnsPage } from '../http/page.js';
import { AuditTrail } from './audit-trail.js';
import { AuditEntry, AuditQuery } from './audit.dto.js';

@ApiController('v1/audit', 'Keys')
export class AuditController {
  constructor(private readonly trail: AuditTrail) {}

  @Get()
  @Operation('List writes, and reads of raw bodies')
  @ReturnsPage(AuditEntry)
  list(@Query() query: AuditQuery): Promise<Page<AuditEntry>> {
    return this.trail.list(query);
  }
}
