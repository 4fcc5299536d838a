import { randomUUID } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Key } from '../access/roles.js';
import { readTraceparent } from '../tracing/traceparent.js';
import type { Span } from '../tracing/tracer.js';

/** What is known of a request from its start. */
export interface RequestContext {
  readonly requestId: string;
  /** For all that it causes: its own span's if spans are exported, else the one that it came with. */
  traceparent?: string;
  span?: Span;
  /** Set once its token has been checked. */
  key?: Key;
  readonly startedAt: number;
}

/** A response emits this when its handler is done. Node's `finish` and `close` follow the socket instead. */
export const ANSWERED = Symbol('answered');

export type RequestWithContext = IncomingMessage & { context?: RequestContext };

export function requestContext(request: RequestWithContext): RequestContext {
  if (request.context) return request.context;
  const { 'x-request-id': given, traceparent } = request.headers;
  return (request.context = {
    requestId: typeof given === 'string' && /^[ -~]{1,200}$/.test(given) ? given : randomUUID(),
    traceparent: readTraceparent(traceparent),
    span: undefined,
    startedAt: performance.now(),
  });
}

export function millisecondsSince({ startedAt }: RequestContext): number {
  return Math.round((performance.now() - startedAt) * 100) / 100;
}

export function sendJson(response: ServerResponse, status: number, json: string): void {
  response.writeHead(status, {
    'content-type': 'application/json; charset=utf-8',
    'content-length': Buffer.byteLength(json),
  });
  response.end(json);
}
