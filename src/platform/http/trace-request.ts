import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Tracer } from '../tracing/tracer.js';
import { requestContext } from './request-context.js';

/** Probes and the dashboard's files have no spans. */
const TRACED = /^\/(webhooks|v1)\//i;

/** Gives a request a span. It is named by its route, since its path and query can hold customers' ids. */
export function traceRequest(
  tracer: Tracer,
  request: IncomingMessage,
  response: ServerResponse,
): void {
  const { method = '', url = '' } = request;
  if (!TRACED.test(url)) return;
  const context = requestContext(request);
  const span = tracer.start(method, { kind: 'server', parent: context.traceparent });
  context.span = span;
  context.traceparent = span.traceparent;
  response.once('close', () => {
    const route = (request as { route?: { path: string } }).route?.path;
    const status = response.writableEnded ? response.statusCode : undefined;
    span.set({
      'http.request.method': method,
      'http.route': route,
      'http.response.status_code': status,
      'tangguh.request_id': context.requestId,
    });
    span.end({ name: route && `${method} ${route}`, failed: (status ?? 0) >= 500 });
  });
}
