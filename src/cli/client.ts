import { setTimeout as sleep } from 'node:timers/promises';
import { type Dispatcher, fetch, request, type RequestInit, type Response } from 'undici';
import { readSources } from '../ingestion/sources/read-sources.js';
import { Sources } from '../ingestion/sources/sources.js';
import { withGeneratedSecrets } from '../platform/config/generated-secrets.js';
import { type ClientSettings, dataDirOf, readClientSettings } from '../platform/config/settings.js';
import { readEnvironment } from '../platform/config/variables.js';
import { messageOf } from '../platform/values/refusal.js';

/**
 * The delays between retries after a 503, which means that the server is busy or has no database.
 */
const RETRY_DELAYS_MS = [250, 1000, 2000, 4000, 8000];

export class ApiError extends Error {
  constructor(
    readonly status: number,
    details: string,
  ) {
    super(`${details} (HTTP ${status})`);
  }
}

/**
 * The HTTP client of the commands. They go through the running server because only one process may
 * open an embedded database.
 */
export class Client {
  private constructor(
    private readonly settings: ClientSettings,
    readonly sources: Sources,
  ) {}

  static async fromEnvironment(): Promise<Client> {
    const given = readEnvironment();
    const environment = given.DATABASE_URL ? given : withGeneratedSecrets(given, dataDirOf(given));
    return new Client(readClientSettings(environment), await readSources(environment));
  }

  /** Sends a request without the token, and returns the response whatever its status. */
  fetch(path: string, init: RequestInit): Promise<Response> {
    return this.send(path, (url) => fetch(url, init));
  }

  /** Calls the API with the token. An error answer is thrown. */
  async call<Answer>(method: string, path: string, body?: object): Promise<Answer> {
    const { token } = this.settings;
    if (!token) throw new Error("ADMIN_TOKEN is not set; use the server's");
    const options = {
      method: method as Dispatcher.HttpMethod,
      headers: { authorization: `Bearer ${token}` },
      body: Buffer.isBuffer(body) ? body : JSON.stringify(body),
    };
    // `fetch` copies a body three times, which would be most of the cost of an import. `request`
    // does not.
    const { statusCode, body: answer } = await this.send(path, (url) => request(url, options));
    if (statusCode < 300) return (await answer.json()) as Answer;
    const { details } = (await answer.json().catch(() => ({}))) as { details?: string };
    throw new ApiError(statusCode, details ?? 'the answer is not from Tangguh');
  }

  /** Like `call`, but retries after a 503. Use it only for calls that are safe to repeat. */
  async callWithRetries<Answer>(method: string, path: string, body: object): Promise<Answer> {
    for (const wait of RETRY_DELAYS_MS) {
      try {
        return await this.call<Answer>(method, path, body);
      } catch (error) {
        if (!(error instanceof ApiError) || error.status !== 503) throw error;
        await sleep(wait);
      }
    }
    return this.call<Answer>(method, path, body);
  }

  private async send<Answer>(
    path: string,
    perform: (url: string) => Promise<Answer>,
  ): Promise<Answer> {
    const { url } = this.settings;
    try {
      return await perform(url.replace(/\/+$/, '') + path);
    } catch (error) {
      const cause = messageOf((error as Error).cause ?? error);
      throw new Error(
        `no Tangguh answers at ${new URL(url).origin} (${cause}). Start it, or set TANGGUH_URL`,
        { cause: error },
      );
    }
  }
}
