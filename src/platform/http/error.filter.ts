import { type ArgumentsHost, Catch, type ExceptionFilter } from '@nestjs/common';
import type { Request, Response } from 'express';
import { Log } from '../logging/log.js';
import { failureOf, sendFailure } from './error-answer.js';
import { logRequest } from './log-request.js';

/** The global filter. It answers and logs whatever a route of the API throws. */
@Catch()
export class ErrorFilter implements ExceptionFilter {
  constructor(private readonly log: Log) {}

  catch(thrown: unknown, host: ArgumentsHost): void {
    const [request, response] = host.getArgs<[Request, Response]>();
    const failure = failureOf(thrown);
    sendFailure(request, response, failure);
    logRequest(this.log, request, failure.status, failure);
  }
}
