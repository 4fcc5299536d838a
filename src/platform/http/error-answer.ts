import { type ArgumentsHost, Catch, type ExceptionFilter, HttpException } from '@nestjs/common';
import type { Request, Response } from 'express';
import { DatabaseUnavailable } from '../database/errors.js';
import { Log } from '../logging/log.js';
import { messageOf, Refusal, type RefusalReason } from '../values/refusal.js';
import { excerpt } from '../values/text.js';
import { millisecondsSince, requestContext, sendJson } from './request-context.js';
import { ResponseField } from './response-fields.js';
import { FLAG, oneOf, TEXT } from './schemas.js';

type Reason = RefusalReason | 'internal_error';

const ANSWERS: Record<Reason, [status: number, error: string]> = {
  invalid_json: [400, 'invalid_payload'],
  invalid_body: [400, 'invalid_payload'],
  schema_error: [400, 'invalid_payload'],
  invalid_parameter: [400, 'invalid_request'],
  missing_header: [401, 'unauthorized'],
  stale_timestamp: [401, 'unauthorized'],
  invalid_signature: [401, 'unauthorized'],
  invalid_token: [401, 'unauthorized'],
  forbidden: [403, 'forbidden'],
  unknown_source: [404, 'not_found'],
  not_found: [404, 'not_found'],
  conflict: [409, 'conflict'],
  gone: [410, 'gone'],
  too_large: [413, 'too_large'],
  internal_error: [500, 'internal_error'],
  unavailable: [503, 'unavailable'],
  overloaded: [503, 'unavailable'],
};

export class ErrorAnswer {
  @ResponseField(FLAG, 'Always false') ok!: false;
  @ResponseField(TEXT, 'The class of the error, such as `unauthorized`') error!: string;
  @ResponseField(oneOf(Object.keys(ANSWERS)), 'Its cause, for programs') reason!: Reason;
  @ResponseField(TEXT, 'Its cause, for people') details!: string;
  @ResponseField(TEXT, 'Also in the X-Request-Id header and the log') request_id!: string;
}

export interface Failure {
  status: number;
  error: string;
  reason: Reason;
  details: string;
  /** What lies behind it, for the log alone. */
  cause?: string;
}

export function failureOf(thrown: unknown): Failure {
  const failure = (reason: Reason, details: string, cause?: string): Failure => {
    const [status, error] = ANSWERS[reason];
    return { status, error, reason, details, cause };
  };
  if (thrown instanceof Refusal) {
    const cause = thrown instanceof DatabaseUnavailable ? thrown.diagnosis : undefined;
    return failure(thrown.reason, thrown.message, cause);
  }
  const status =
    thrown instanceof HttpException ? thrown.getStatus() : (thrown as { status?: number })?.status;
  if (status === 404) return failure('not_found', 'there is no such route');
  if (status && status < 500) return failure('invalid_parameter', excerpt(messageOf(thrown)));
  return failure('internal_error', 'see the log for this request_id', messageOf(thrown));
}

export function sendFailure(request: Request, response: Response, failure: Failure): void {
  // Cutting the connection is the only way left to say that a streamed answer is not whole.
  if (response.headersSent) return void response.destroy();
  const { status, error, reason, details } = failure;
  if (status === 503) response.setHeader('retry-after', '2');
  if (reason === 'invalid_token') response.setHeader('www-authenticate', 'Bearer');
  const { requestId } = requestContext(request);
  const answer: ErrorAnswer = { ok: false, error, reason, details, request_id: requestId };
  sendJson(response, status, JSON.stringify(answer));
}

/** Logs an API request by its route, since its path and query can hold customers' ids. */
export function logRequest(log: Log, request: Request, status: number, failure?: Failure): void {
  const exchange = requestContext(request);
  const fields = {
    request_id: exchange.requestId,
    trace_id: exchange.traceId,
    method: request.method,
    route: (request.route as { path?: string } | undefined)?.path,
    status,
    reason: failure?.reason,
    cause: failure?.cause,
    duration_ms: millisecondsSince(exchange),
  };
  log[status >= 500 ? 'error' : 'info'](fields, 'request');
}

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
