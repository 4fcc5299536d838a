import { Get, Query, Res } from '@nestjs/common';
import { ApiOkResponse } from '@nestjs/swagger';
import type { Response } from 'express';
import { ApiController, Operation } from '../../../platform/http/api-controller.js';
import { sendJson } from '../../../platform/http/request-context.js';
import { Allow } from '../../../platform/access/roles.js';
import { sendCsv } from '../csv.js';
import { TOTAL_FIELDS, TotalsQuery, TotalsReport } from './totals.dto.js';
import { TotalsService } from './totals.service.js';

const COMPLETE_HEADER = 'Tangguh-Complete';

/** A spreadsheet may take a period for a date, so it is written as a time is, with no apostrophe. */
const CSV_COLUMNS = Object.entries({ ...TOTAL_FIELDS, period: { type: 'time' } as const });

@ApiController('v1/totals', 'Money')
export class TotalsController {
  constructor(private readonly totals: TotalsService) {}

  @Get()
  @Allow('read')
  @Operation('Add up movements by day or month')
  @ApiOkResponse({
    type: TotalsReport,
    headers: {
      [COMPLETE_HEADER]: { description: 'The same as `complete`', schema: { type: 'boolean' } },
    },
  })
  async read(@Query() query: TotalsQuery, @Res() response: Response): Promise<void> {
    const report = await this.totals.read(query);
    response.setHeader(COMPLETE_HEADER, String(report.complete));
    if (query.format === 'csv') return sendCsv(response, 'totals', CSV_COLUMNS, [report.data]);
    sendJson(response, 200, JSON.stringify(report));
  }
}
