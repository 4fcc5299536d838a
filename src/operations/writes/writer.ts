import { createParamDecorator, type ExecutionContext } from '@nestjs/common';
import type { Request } from 'express';

/** Who makes a write, and how. */
export interface Writer {
  request: Request;
  /** The status that the call answers with if it logs an event. */
  status: number;
}

/** The `Writer` of a route. */
export const WrittenBy = createParamDecorator((_: unknown, context: ExecutionContext): Writer => {
  const [request, response] = context.getArgs<[Request, { statusCode: number }]>();
  return { request, status: response.statusCode };
});
