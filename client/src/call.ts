// Turns a method's arguments into a request, by its route.
import { type Connection, type Outgoing, readJson, type Reader } from './connection.js';
import { badArgument } from './error.js';
import { ROUTES } from './generated/calls.js';
import type { CallOptions, FollowOptions, WaitOptions } from './options.js';
import type { Route } from './route.js';
import { everyItem, follow, waitFor } from './waiting.js';

type Options = CallOptions & FollowOptions & WaitOptions & Record<string, unknown>;

const PARAMETER = /\{(\w+)}/g;
const FIXED_ROUTES = new Set(
  Object.values(ROUTES).flatMap((group) =>
    Object.values(group).map(({ method, path }) => `${method} ${path}`),
  ),
);

function pathOf({ method, path }: Route, ids: unknown[]): string {
  const left = [...ids];
  const filled = path.replace(PARAMETER, (_, name: string) => {
    const id = left.shift();
    const text = typeof id === 'bigint' || Number.isSafeInteger(id) ? String(id) : id;
    if (typeof text !== 'string' || !text || !text.isWellFormed()) {
      throw badArgument(`${name} must be text that is not empty`);
    }
    return encodeURIComponent(text);
  });
  if (filled !== path && FIXED_ROUTES.has(`${method} ${filled.toLowerCase()}`)) {
    throw badArgument(`${filled} is the path of another call`);
  }
  return filled;
}

function bodyOf(body: unknown): Outgoing['body'] {
  const asItIs = body === undefined || typeof body === 'string' || body instanceof Uint8Array;
  return asItIs ? (body as Outgoing['body']) : JSON.stringify(body);
}

function outgoingOf(route: Route, ids: unknown[], body: unknown, options: Options): Outgoing {
  const { signal, retries, headers: more, timeout: _timeout, onRetry: _onRetry, ...rest } = options;
  const headers = { ...more };
  if (route.body && body !== undefined) headers['content-type'] ??= route.body;
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(rest)) {
    if (value === undefined || value === null) continue;
    const header = name.replaceAll('_', '-');
    const text = value instanceof Date ? value.toISOString() : String(value);
    if (route.headers?.includes(header)) headers[header] = text;
    else query.set(name, text);
  }
  const path = pathOf(route, ids) + (query.size > 0 ? `?${query}` : '');
  const { method } = route;
  return { method, path, headers, body: bodyOf(body), signal, retries, public: route.public };
}

/** The arguments are the path's ids, then the body or the predicate if there is one, then options. */
export function call(connection: Connection, route: Route, given: unknown[]): unknown {
  const rest = [...given];
  const ids = rest.splice(0, route.path.match(PARAMETER)?.length ?? 0);
  const body = route.body ? rest.shift() : undefined;
  const holds = route.gives === 'awaited' ? rest.shift() : undefined;
  const options = (rest[0] ?? {}) as Options;

  const send = async <Result>(read: Reader<Result>, more: Options = {}): Promise<Result> =>
    connection.send(outgoingOf(route, ids, body, { ...options, ...more }), read);
  const get = <Result>(more: Options): Promise<Result> => send(readJson<Result>, more);

  switch (route.gives) {
    case 'json':
      return send(readJson);
    case 'text':
      return send((answer) => answer.text());
    case 'nothing':
      return send(async (answer) => void (await answer.text()));
    case 'stream':
      return send(async (answer) => answer.body);
    case 'csv':
      return send(async (answer) => answer.body, { format: 'csv' });
    case 'items':
      return everyItem(get);
    case 'feed':
      return follow(get, options);
    case 'awaited':
      return waitFor(get, holds as (resource: unknown) => unknown, options);
  }
}
