import { Body, Param, Post, Query, Req, Res } from '@nestjs/common';
import { ApiAcceptedResponse, ApiBody, ApiConsumes } from '@nestjs/swagger';
import type { Request, Response } from 'express';
import { ApiController, Operation } from '../api/api-controller.js';
import { exchangeOf } from '../api/exchange.js';
import { NoQuery } from '../api/no-query.js';
import { Settings } from '../config/settings.js';
import { sourceNamed } from '../config/source-named.js';
import { Acknowledgement } from '../ingestion/api/event-shapes.js';
import { Payload } from '../providers/payload.js';
import { AddOptions, ImportReport } from './import-shapes.js';
import { Imports } from './imports.js';
import { MOST_LINES } from './lines.js';

@ApiController('v1/events', 'Events')
export class ImportController {
  constructor(
    private readonly imports: Imports,
    private readonly settings: Settings,
  ) {}

  @Post(':source')
  @Operation('Add an event, with the token in place of a signature', Acknowledgement)
  @ApiAcceptedResponse({ type: Acknowledgement, description: 'A new `envelope` event' })
  @ApiBody({
    schema: { type: 'object' },
    description: 'As its sender would post it, with any header that holds its id or type',
  })
  async addOne(
    @Param('source') name: string,
    @Query() { notify = true }: AddOptions,
    @Body() body: Buffer,
    @Req() request: Request,
    @Res({ passthrough: true }) response: Response,
  ): Promise<Acknowledgement> {
    const source = sourceNamed(this.settings.sources, name);
    const payload = new Payload(body, request.headers, 'api');
    const { requestId } = exchangeOf(request);
    const { status, answer } = await this.imports.addOne(source, payload, requestId, notify);
    response.status(status);
    return answer;
  }

  @Post(':source/import')
  @Operation('Add history, one event a line. It writes no messages', ImportReport)
  @ApiConsumes('application/x-ndjson')
  @ApiBody({
    schema: { type: 'string' },
    description: `At most ${MOST_LINES} lines: each a body, or \`{"headers": {…}, "body": …}\``,
  })
  addLines(
    @Param('source') name: string,
    @Query() _: NoQuery,
    @Body() body: Buffer,
    @Req() request: Request,
  ): Promise<ImportReport> {
    const source = sourceNamed(this.settings.sources, name);
    return this.imports.addLines(source, body, exchangeOf(request).requestId);
  }
}
