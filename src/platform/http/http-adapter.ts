import { createServer, IncomingMessage, type Server, ServerResponse } from 'node:http';
import { ExpressAdapter } from '@nestjs/platform-express';
import express, { type Express } from 'express';
import type { Tracer } from '../tracing/tracer.js';
import { ANSWERED, requestContext } from './request-context.js';
import { traceRequest } from './trace-request.js';

/** Longer than the 60 s of common balancers, so that Tangguh never closes a socket that one is about to reuse. */
const KEEP_ALIVE_TIMEOUT_MS = 75_000;
const HEADERS_TIMEOUT_MS = 10_000;
const REQUEST_TIMEOUT_MS = 30_000;
const MAX_CONNECTIONS = 8192;

/** Express, with the timeouts and connection limits that running behind a load balancer needs. */
export class HttpAdapter extends ExpressAdapter {
  /** Set while the process drains: each answer then ends its connection. */
  closing = false;

  constructor(private readonly tracer?: Tracer) {
    super(express().disable('x-powered-by').disable('etag'));
  }

  /** With Node's backlog of 511, a burst of connections would be dropped before it could get its 503s. */
  override listen(port: string | number, ...rest: unknown[]): Server {
    const [host, listening] = rest as [string, () => void];
    return this.getHttpServer().listen({ port, host, backlog: MAX_CONNECTIONS }, listening);
  }

  override initHttpServer(): void {
    const app = this.getInstance<Express>();
    // Express changes the prototype of every request and response, which makes V8 much slower.
    // These classes already have Express's prototypes, so that change does nothing.
    class Request extends IncomingMessage {}
    class Response extends ServerResponse {
      override end(...args: unknown[]): this {
        this.emit(ANSWERED);
        return super.end(...(args as Parameters<ServerResponse['end']>));
      }
    }
    app.request = Object.setPrototypeOf(Request.prototype, app.request) as Express['request'];
    app.response = Object.setPrototypeOf(Response.prototype, app.response) as Express['response'];

    const options = {
      IncomingMessage: Request,
      ServerResponse: Response as typeof ServerResponse,
      keepAliveTimeout: KEEP_ALIVE_TIMEOUT_MS,
      headersTimeout: HEADERS_TIMEOUT_MS,
      requestTimeout: REQUEST_TIMEOUT_MS,
      connectionsCheckingInterval: 2000,
    };
    const server: Server = createServer(options, (request, response) => {
      response.setHeader('x-request-id', requestContext(request).requestId);
      if (this.closing) response.setHeader('connection', 'close');
      if (this.tracer) traceRequest(this.tracer, request, response);
      app(request, response);
    });
    server.maxConnections = MAX_CONNECTIONS;
    this.setHttpServer(server);
  }
}
