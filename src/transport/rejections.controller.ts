import { Get, Query } from '@nestjs/common';
import type { ObjectLiteral } from 'typeorm';
import { Database } from '../platform/database/database.js';
import { entity } from '../platform/database/entities.js';
import { ApiController, Operation } from '../platform/http/api-controller.js';
import {
  applyFilters,
  type Page,
  Paged,
  readPage,
  ReturnsPage,
  selectColumns,
} from '../platform/http/page.js';
import { Input, NULLABLE, ResponseField } from '../platform/http/response-fields.js';
import { COUNT, NAME, TEXT, TIME } from '../platform/http/schemas.js';
import { MAX_REJECTIONS, Traffic } from './traffic.js';

const COLUMNS = {
  received_at: 'timestamptz',
  reason: 'text',
  status_code: 'smallint',
  details: 'text',
  request_id: 'text',
  address: 'text',
};
const RejectionEntity = entity('rejections', ['id'], { id: 'bigint', source: 'text', ...COLUMNS });

export class Rejection {
  @ResponseField(TIME, 'When the request came') received_at!: string;
  @ResponseField(TEXT, 'Null if no source has the name it asked for', NULLABLE) source!:
    string | null;
  @ResponseField(TEXT, 'Why it was refused, for programs') reason!: string;
  @ResponseField(TEXT, 'Why it was refused, for people') details!: string;
  @ResponseField(COUNT, 'The status of the answer') status_code!: number;
  @ResponseField(TEXT, 'As in the log') request_id!: string;
  @ResponseField(TEXT, 'Where it came from; see TRUST_PROXY', NULLABLE) address!: string | null;
}

class RejectionFilter {
  @Input(NAME, 'To this source') source?: string;
  @Input(TEXT, 'For this reason') reason?: string;
}

class RejectionQuery extends Paged(RejectionFilter) {}

@ApiController('v1/rejections', 'Sources')
export class RejectionsController {
  constructor(
    private readonly database: Database,
    private readonly traffic: Traffic,
  ) {}

  @Get()
  @Operation(`List refused requests: the latest ${MAX_REJECTIONS} of each source and reason`)
  @ReturnsPage(Rejection)
  async list(@Query() filter: RejectionQuery): Promise<Page<Rejection>> {
    await this.traffic.record();
    return this.database.read((manager) => {
      const query = manager.createQueryBuilder<ObjectLiteral>(RejectionEntity, 'r');
      selectColumns(query.select(`nullif(r.source, '')`, 'source'), 'r', Object.keys(COLUMNS));
      applyFilters(query, filter, { source: 'r.source = :source', reason: 'r.reason = :reason' });
      return readPage(query, { time: 'r.received_at', seq: 'r.id' }, filter);
    });
  }
}
