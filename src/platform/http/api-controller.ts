import {
  applyDecorators,
  Controller,
  HttpCode,
  type Type,
  UseGuards,
  UseInterceptors,
  UsePipes,
} from '@nestjs/common';
import {
  ApiBearerAuth,
  ApiDefaultResponse,
  ApiOperation,
  ApiResponse,
  ApiTags,
} from '@nestjs/swagger';
import { ApiInterceptor } from './api.interceptor.js';
import { ErrorAnswer } from './error-answer.js';
import { TokenGuard } from './token.guard.js';
import { InputPipe } from './validation.pipe.js';

/** A controller behind the token, whose inputs are checked and whose answers are JSON. */
export function ApiController(path: string, tag: string): ClassDecorator {
  return applyDecorators(
    Controller(path),
    UseGuards(TokenGuard),
    UseInterceptors(ApiInterceptor),
    UsePipes(InputPipe),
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
