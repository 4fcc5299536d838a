import { badArgument, type ErrorFields, TangguhError } from './error.js';
import type { CallOptions, ClientOptions, HttpAnswer, HttpRequest } from './options.js';
import { backOff, isTransient, MAX_RETRY_AFTER_SECONDS, readRetryAfter } from './retry.js';

const DEFAULT_RETRIES = 3;

export interface Outgoing extends CallOptions {
  method: string;
  /** Encoded, and with its query. */
  path: string;
  body?: HttpRequest['body'];
  public?: boolean;
}

export type Reader<Result> = (answer: HttpAnswer) => Promise<Result>;

export async function readJson<Result>(answer: HttpAnswer): Promise<Result> {
  const text = await answer.text();
  try {
    return JSON.parse(text) as Result;
  } catch {
    throw errorOf(answer, {});
  }
}

function errorOf({ status, headers }: HttpAnswer, said: Partial<ErrorFields> | null): TangguhError {
  return new TangguhError({
    status,
    reason: said?.reason ?? 'unexpected_answer',
    details: said?.details ?? `the answer was an unexpected HTTP ${status}`,
    request_id: said?.request_id ?? headers.get('x-request-id') ?? undefined,
    retry_after: readRetryAfter(headers.get('retry-after')),
  });
}

/** Sends requests with the token, tries again where that is safe, and throws each error answer. */
export class Connection {
  // A private name keeps the token out of `console.log` and `JSON.stringify`.
  readonly #options: ClientOptions;
  readonly #url: string;

  constructor(options: ClientOptions) {
    const url = URL.parse(options.url);
    if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
      throw badArgument('url must start with http:// or https://, and have no user or password');
    }
    this.#options = options;
    this.#url = url.origin + url.pathname.replace(/\/+$/, '');
  }

  async send<Result>(outgoing: Outgoing, read: Reader<Result>): Promise<Result> {
    const { method, path, body, signal } = outgoing;
    // URL parsers resolve these even when encoded, which could turn the replay of one event into a
    // replay of all.
    if (/^[^?]*\/(\.|%2e){1,2}([/?]|$)/i.test(path)) {
      throw badArgument('a URL cannot ask for the id "." or ".."');
    }
    if (!path.startsWith('/')) throw badArgument('a path must start with /');
    const headers = this.#headersOf(outgoing);
    const safe = method === 'GET' || method === 'PUT' || 'idempotency-key' in headers;
    const retries = outgoing.retries ?? (safe ? (this.#options.retries ?? DEFAULT_RETRIES) : 0);

    for (let failures = 0; ; failures++) {
      try {
        return await this.#attempt(
          path,
          { method, headers, body, signal, redirect: 'manual' },
          read,
        );
      } catch (error) {
        if (!isTransient(error) || failures >= retries) throw error;
        if ((error.retry_after ?? 0) > MAX_RETRY_AFTER_SECONDS) throw error;
        await backOff(failures, error.retry_after, signal);
      }
    }
  }

  #headersOf(outgoing: Outgoing): Record<string, string> {
    const headers = Object.fromEntries(
      Object.entries(outgoing.headers ?? {}).map(([name, value]) => [name.toLowerCase(), value]),
    );
    if (!outgoing.public) {
      const given = this.#options.token;
      const token = (typeof given === 'function' ? given() : given)?.trim();
      if (!token) {
        const details = 'the client was given no token';
        throw new TangguhError({ status: 401, reason: 'invalid_token', details });
      }
      headers.authorization = `Bearer ${token}`;
    }
    for (const [name, value] of Object.entries(headers)) {
      // `fetch` would refuse it too, but with the value in its message.
      if (/[^\t -~\x80-\xff]/.test(value)) {
        throw badArgument(`${name} has a character that a header cannot hold`);
      }
    }
    return headers;
  }

  async #attempt<Result>(
    path: string,
    request: HttpRequest,
    read: Reader<Result>,
  ): Promise<Result> {
    const { fetch: perform = fetch } = this.#options;
    try {
      const answer = await perform(this.#url + path, request);
      if (answer.status >= 200 && answer.status < 300) return await read(answer);
      throw errorOf(answer, await readJson<Partial<ErrorFields> | null>(answer));
    } catch (error) {
      request.signal?.throwIfAborted();
      if (error instanceof TangguhError) throw error;
      const details = `no Tangguh answers at ${this.#url}`;
      throw new TangguhError({ status: 0, reason: 'unreachable', details }, { cause: error });
    }
  }
}
