import type { ErrorAnswer } from '../../src/platform/http/error-answer.js';
import { session, setSession } from '../session/session.js';

export type Method = 'GET' | 'POST' | 'PATCH' | 'DELETE';

export class ApiError extends Error {
  constructor(
    /** 0 if no answer came. */
    readonly status: number,
    details: string,
    readonly requestId?: string,
  ) {
    super(details);
  }
}

export function hasStatus(error: unknown, status: number): boolean {
  return error instanceof ApiError && error.status === status;
}

/** Calls the public API, at a path below `/v1`. Any answer but a success is thrown. */
export async function request(
  method: Method,
  path: string,
  { body, token = session.get()?.token }: { body?: object; token?: string } = {},
): Promise<Response> {
  // The browser would resolve `.` and `..` in the path, which could turn the replay of one event
  // into a replay of all.
  if (/^[^?]*\/\.\.?([/?]|$)/.test(path)) {
    throw new ApiError(400, 'a browser cannot ask for the id "." or ".."');
  }
  const response = await fetch(`/v1${path}`, {
    method,
    headers: { authorization: `Bearer ${token}` },
    body: body && JSON.stringify(body),
  }).catch(() => {
    throw new ApiError(0, 'Tangguh does not answer. Check that it runs, and your connection');
  });
  if (response.ok) return response;

  if (response.status === 401 && token === session.get()?.token) setSession(null);
  const answer = (await response.json().catch(() => ({}))) as Partial<ErrorAnswer>;
  const details = answer.details ?? `the answer was ${response.status}`;
  throw new ApiError(response.status, details, answer.request_id);
}

export async function call<Answer>(method: Method, path: string, body?: object): Promise<Answer> {
  const text = await (await request(method, path, { body })).text();
  return (text ? JSON.parse(text) : undefined) as Answer;
}

/** Saves an answer as a file. A plain link would need the token in its URL. */
export async function download(path: string, name: string): Promise<void> {
  const href = URL.createObjectURL(await (await request('GET', path)).blob());
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
