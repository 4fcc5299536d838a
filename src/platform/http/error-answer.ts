import { HttpException } from '@nestjs/common';
import type { Request, Response } from 'express';
import { stackOf } from '../logging/log.js';
import { messageOf, Refusal, type RefusalReason } from '../values/refusal.js';
import { excerpt } from '../values/text.js';
import { requestContext, sendJson } from './request-context.js';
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
  /** These two are only for the log. */
  cause?: string;
  stack?: string;
}

export function failureOf(thrown: unknown): Failure {
  const failure = (reason: Reason, details: string): Failure => {
    const [status, error] = ANSWERS[reason];
    return { status, error, reason, details };
  };
  if (thrown instanceof Refusal) {
    const cause = thrown.cause === undefined ? undefined : messageOf(thrown.cause);
    return { ...failure(thrown.reason, thrown.message), cause };
  }
  // Nest and Express throw errors with a status for a route or a URL that they cannot handle.
  const status =
    thrown instanceof HttpException ? thrown.getStatus() : (thrown as { status?: number })?.status;
  if (status === 404) return failure('not_found', 'there is no such route');
  if (status && status < 500) return failure('invalid_parameter', excerpt(messageOf(thrown)));
  return { ...failure('internal_error', 'see the log for this request_id'), ...bugFields(thrown) };
}

/** What the log is told of an error that nothing expected. */
export function bugFields(thrown: unknown): Pick<Failure, 'cause' | 'stack'> {
  return { cause: messageOf(thrown), stack: stackOf(thrown) };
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
