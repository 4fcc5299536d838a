import { applyDecorators, Controller, HttpCode, type Type, UseInterceptors } from '@nestjs/common';
import {
  ApiBearerAuth,
  ApiDefaultResponse,
  ApiOperation,
  ApiResponse,
  ApiTags,
} from '@nestjs/swagger';
import { ApiInterceptor } from './api.interceptor.js';
import { ErrorAnswer } from './error-answer.js';

/** A controller of the REST API: its bodies are read within the limits, and its answers are JSON. */
export function ApiController(path: string, tag: string): ClassDecorator {
  return applyDecorators(
    Controller(path),
    UseInterceptors(ApiInterceptor),
    ApiTags(tag),
    ApiBearerAuth(),
    ApiDefaultResponse({ type: ErrorAnswer, description: 'An error' }),
  );
}

/** Says what a route does, and sets and documents its answer. */
export function Operation(summary: string, answer?: Type, status = 200): MethodDecorator {
  const documented = answer ? [ApiResponse({ status, type: answer })] : [];
  return applyDecorators(ApiOperation({ summary }), HttpCode(status), ...documented);
}
