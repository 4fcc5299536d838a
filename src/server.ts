import 'reflect-metadata';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { NestFactory } from '@nestjs/core';
import type { NestExpressApplication } from '@nestjs/platform-express';
import { API_TAGS, AppModule } from './app.module.js';
import type { Configuration } from './configuration.js';
import { DATABASE_OBJECTS } from './database-objects.js';
import { Waiters } from './domain/queries/changes/waiters.js';
import { Lifecycle } from './operations/health/lifecycle.js';
import { localUrl } from './platform/config/settings.js';
import { openDatabase } from './platform/database/open.js';
import { HttpAdapter } from './platform/http/http-adapter.js';
import { Log } from './platform/logging/log.js';
import { OpenApiService } from './platform/openapi/openapi.service.js';
import { Clock } from './platform/scheduling/clock.js';
import { Tracing } from './platform/tracing/tracing.js';
import { messageOf } from './platform/values/refusal.js';

/** How long requests that are under way may take once the server has stopped listening. */
const DRAIN_TIMEOUT_MS = 15_000;

export interface RunningServer {
  url: string;
  app: NestExpressApplication;
  /** Fails readiness, serves for `SHUTDOWN_DELAY` more, finishes what is under way, and closes. */
  stop(): Promise<void>;
}

export async function startServer(
  { settings, sources }: Configuration,
  { clock = new Clock(), log = new Log() } = {},
): Promise<RunningServer> {
  const database = await openDatabase(settings.database, DATABASE_OBJECTS, log);
  const tracing = await Tracing.load(settings.tracing, log);
  const adapter = new HttpAdapter(tracing.tracer);
  const app = await NestFactory.create<NestExpressApplication>(
    AppModule.forRoot({ settings, sources, database, clock, log, tracing }),
    adapter,
    { bodyParser: false, logger: false, abortOnError: false },
  );
  app.get(OpenApiService).describe(app, API_TAGS);
  app.set('trust proxy', settings.trustProxy);

  try {
    await app.listen(settings.port, settings.host);
  } catch (error) {
    await app.close();
    throw new Error(`cannot serve on HOST and PORT: ${messageOf(error)}`, { cause: error });
  }

  const server: Server = app.getHttpServer();
  return {
    url: localUrl(settings.host, (server.address() as AddressInfo).port),
    app,
    async stop() {
      app.get(Lifecycle).draining = true;
      adapter.closing = true;
      app.get(Waiters).drain();
      await sleep(settings.shutdownDelay);
      await closeGently(server);
      await app.close();
      await tracing.tracer?.stop();
    },
  };
}

/** Stops listening, and closes each connection once it is idle or the time is up. */
async function closeGently(server: Server): Promise<void> {
  using _sweep = setInterval(() => server.closeIdleConnections(), 50);
  using _deadline = setTimeout(() => server.closeAllConnections(), DRAIN_TIMEOUT_MS);
  await new Promise((resolve) => server.close(resolve));
}
