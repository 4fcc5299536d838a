import { Body, Param, Post, Query, Req, Res } from '@nestjs/common';
import { ApiAcceptedResponse, ApiBody, ApiConsumes } from '@nestjs/swagger';
import type { Request, Response } from 'express';
import { Settings } from '../../platform/config/settings.js';
import { ApiController, Operation } from '../../platform/http/api-controller.js';
import { NoQuery } from '../../platform/http/no-query.dto.js';
import { requestContext } from '../../platform/http/request-context.js';
import { Payload } from '../../providers/payload.js';
import { Acknowledgement } from '../api/event.dto.js';
import { sourceNamed } from '../sources/sources.js';
import { AddOptions, ImportReport } from './import.dto.js';
import { ImportService } from './import.service.js';
import { MAX_LINES } from './lines.js';

@ApiController('v1/events', 'Events')
export class ImportController {
  constructor(
    private readonly imports: ImportService,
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
    const { requestId } = requestContext(request);
    const { status, answer } = await this.imports.addOne(source, payload, requestId, notify);
    response.status(status);
    return answer;
  }

  @Post(':source/import')
  @Operation('Add history, one event a line. It writes no messages', ImportReport)
  @ApiConsumes('application/x-ndjson')
  @ApiBody({
    schema: { type: 'string' },
    description: `At most ${MAX_LINES} lines: each a body, or \`{"headers": {…}, "body": …}\``,
  })
  addLines(
    @Param('source') name: string,
    @Query() _: NoQuery,
    @Body() body: Buffer,
    @Req() request: Request,
  ): Promise<ImportReport> {
    const source = sourceNamed(this.settings.sources, name);
    return this.imports.addLines(source, body, requestContext(request).requestId);
  }
}
