import { setTimeout as sleep } from 'node:timers/promises';
import { type Dispatcher, fetch, request, type RequestInit, type Response } from 'undici';
import { readSources } from '../ingestion/sources/read-sources.js';
import { Sources } from '../ingestion/sources/sources.js';
import { withGeneratedSecrets } from '../platform/config/generated-secrets.js';
import { type ClientSettings, dataDirOf, readClientSettings } from '../platform/config/settings.js';
import { readEnvironment } from '../platform/config/variables.js';
import { messageOf } from '../platform/values/refusal.js';

/** The waits before a call is made again that a busy server, or one with no database, turned away. */
const WAITS = [250, 1000, 2000, 4000, 8000];

export class ErrorAnswered extends Error {
  constructor(
    readonly status: number,
    details: string,
  ) {
    super(`${details} (HTTP ${status})`);
  }
}

/** A command's way to the running server, which alone may open an embedded database. */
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

  /** Sends no token, and gives any answer. */
  fetch(path: string, init: RequestInit): Promise<Response> {
    return this.reach(path, (url) => fetch(url, init));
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
    // Not `fetch`, which copies a body three times, and would be most of what an import costs here.
    const { statusCode, body: answer } = await this.reach(path, (url) => request(url, options));
    if (statusCode < 300) return (await answer.json()) as Answer;
    const { details } = (await answer.json().catch(() => ({}))) as { details?: string };
    throw new ErrorAnswered(statusCode, details ?? 'the answer is not from Tangguh');
  }

  /** Like `call`, for a step of long work that is safe to repeat. */
  async persist<Answer>(method: string, path: string, body: object): Promise<Answer> {
    for (const wait of WAITS) {
      try {
        return await this.call<Answer>(method, path, body);
      } catch (error) {
        if (!(error instanceof ErrorAnswered) || error.status !== 503) throw error;
        await sleep(wait);
      }
    }
    return this.call<Answer>(method, path, body);
  }

  private async reach<Answer>(
    path: string,
    ask: (url: string) => Promise<Answer>,
  ): Promise<Answer> {
    const { url } = this.settings;
    try {
      return await ask(url.replace(/\/+$/, '') + path);
    } catch (error) {
      const cause = messageOf((error as Error).cause ?? error);
      throw new Error(
        `no Tangguh answers at ${new URL(url).origin} (${cause}). Start it, or set TANGGUH_URL`,
        { cause: error },
      );
    }
  }
}
