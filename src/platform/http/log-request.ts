import type { Request } from 'express';
import { Log } from '../logging/log.js';
import { traceIdOf } from '../tracing/traceparent.js';
import type { Failure } from './error-answer.js';
import { millisecondsSince, requestContext } from './request-context.js';

/** Logs an API request by its route, since its path and query can hold customers' ids. */
export function logRequest(log: Log, request: Request, status: number, failure?: Failure): void {
  const context = requestContext(request);
  const fields = {
    request_id: context.requestId,
    trace_id: traceIdOf(context.traceparent),
    key: context.key?.name,
    method: request.method,
    route: (request.route as { path?: string } | undefined)?.path,
    status,
    reason: failure?.reason,
    cause: failure?.cause,
    stack: failure?.stack,
    duration_ms: millisecondsSince(context),
  };
  log[status >= 500 ? 'error' : 'info'](fields, 'request');
}
