import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { Controller, Get, Res } from '@nestjs/common';
import { ApiExcludeController } from '@nestjs/swagger';
import type { Response } from 'express';
import { sendJson } from '../http/request-context.js';
import { Public } from '../access/roles.js';
import { OpenApiService } from './openapi.service.js';

const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self' data:",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');
const HEADERS = { 'content-security-policy': POLICY, 'x-content-type-options': 'nosniff' };

const PAGE = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Tangguh API</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="/docs/swagger-ui.css">
<main id="reference"></main>
<script src="/docs/swagger-ui-bundle.js"></script>
<script src="/docs/start.js"></script>
</html>`;

const START = `SwaggerUIBundle({ url: '/openapi.json', dom_id: '#reference', deepLinking: true, validatorUrl: null });`;

/** The API's reference. It says nothing of this installation, so it needs no token. */
@Controller()
@Public()
@ApiExcludeController()
export class OpenApiController {
  constructor(private readonly openApi: OpenApiService) {}

  @Get('openapi.json')
  document(@Res() response: Response): void {
    sendJson(response, 200, this.openApi.json());
  }

  @Get('docs')
  page(@Res() response: Response): void {
    response.set(HEADERS).type('html').send(PAGE);
  }

  @Get('docs/start.js')
  start(@Res() response: Response): void {
    response.set(HEADERS).type('js').send(START);
  }

  @Get('docs/swagger-ui.css')
  style(@Res() response: Response): void {
    sendViewerFile(response, 'swagger-ui.css');
  }

  @Get('docs/swagger-ui-bundle.js')
  script(@Res() response: Response): void {
    sendViewerFile(response, 'swagger-ui-bundle.js');
  }
}

function sendViewerFile(response: Response, name: string): void {
  const root = dirname(createRequire(import.meta.url).resolve('swagger-ui-dist/package.json'));
  response.sendFile(name, { root, headers: HEADERS });
}
