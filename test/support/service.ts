import { afterAll, beforeAll, expect } from 'vitest';
import { readConfiguration } from '../../src/configuration.ts';
import { Database } from '../../src/platform/database/database.ts';
import { Log } from '../../src/platform/logging/log.ts';
import { type RunningServer, startServer } from '../../src/server.ts';
import { Client, until } from './client.ts';
import { TestClock } from './clock.ts';
import { freshDatabase } from './database.ts';
import { environmentOf, type SourceOptions } from './environment.ts';

/** The app as it boots in production, in this process, on a clock that a test can move. */
export class Service extends Client {
  declare readonly clock: TestClock;
  /** Every line that it has logged. */
  readonly logs: Record<string, unknown>[] = [];
  environment: Record<string, string> = {};
  server?: RunningServer;

  constructor(clock = new TestClock()) {
    super('', new Map(), clock);
  }

  async start(environment = this.environment): Promise<this> {
    const configuration = await readConfiguration((this.environment = environment));
    const log = new Log((line) => this.logs.push(JSON.parse(line)));
    this.server = await startServer(configuration, { clock: this.clock, log });
    this.url = this.server.url;
    this.sources = configuration.sources;
    return this;
  }

  async stop(): Promise<void> {
    await this.server?.stop();
    this.server = undefined;
  }

  /** Starts again on the same database, with `changes` to its settings. */
  async restart(changes: Record<string, string> = {}): Promise<void> {
    await this.stop();
    await this.start({ ...this.environment, ...changes });
  }

  /** Reads the work queue itself, which costs a fraction of a call to `/v1/stats`. */
  override async settled(): Promise<void> {
    await until(async () => expect(await this.sql('SELECT FROM tangguh.work LIMIT 1')).toEqual([]));
  }

  sql(text: string, values?: unknown[]) {
    return this.server!.app.get(Database).query<Record<string, unknown>>(text, values);
  }
}

type Later<Value> = Value | (() => Value);
const valueOf = <Value extends object>(later: Later<Value>): Value =>
  typeof later === 'function' ? later() : later;

/** A service with a database of its own, for the tests of one file or suite. */
export function useService(
  sources: Later<SourceOptions>,
  settings: Later<Record<string, string>> = {},
): Service {
  const service = new Service();
  beforeAll(async () => {
    const more = { ...(await freshDatabase()), ...valueOf(settings) };
    await service.start(environmentOf(valueOf(sources), more));
  });
  afterAll(() => service.stop());
  return service;
}

/** One more replica, on the database and clock of `first`. Use it within `describeOnServer`. */
export function useReplica(first: Service): Service {
  const replica = new Service(first.clock);
  beforeAll(async () => void (await replica.start(first.environment)));
  afterAll(() => replica.stop());
  return replica;
}
