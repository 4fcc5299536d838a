import { isObject, type JsonObject } from '../platform/values/json.js';
import { type Answer, ApiFailure, type Get, type Page } from './provider-api.js';

export function basicAuthorization(key: string): string {
  return `Basic ${Buffer.from(`${key}:`).toString('base64')}`;
}

export function withQuery(
  path: string,
  query: Record<string, string | number | undefined>,
): string {
  const given = Object.entries(query).filter(([, value]) => value !== undefined);
  const pairs = given.map(([name, value]): [string, string] => [name, String(value)]);
  return `${path}?${new URLSearchParams(pairs)}`;
}

/** Gets the object at a path with `{id}` in it, or `undefined` if the provider does not know it. */
export async function getObject(
  get: Get,
  path: string,
  id: string,
  headers?: Record<string, string>,
): Promise<(Answer & { body: JsonObject }) | undefined> {
  // A URL treats an empty segment, `.` and `..` as navigation, however they are encoded.
  if (/^\.{0,2}$/.test(id)) return undefined;
  const answer = await get(path.replace('{id}', encodeURIComponent(id.toWellFormed())), headers);
  if (!answer) return undefined;
  if (isObject(answer.body)) return { body: answer.body, date: answer.date };
  throw unexpectedAnswer(path);
}

/** The failure for a 2xx answer that has the wrong shape, such as a page from a proxy. */
export function unexpectedAnswer(path: string): ApiFailure {
  return new ApiFailure(`the answer to ${path.split('?')[0]} is not what the provider documents`);
}

/**
 * Pages through several lists as if they were one. A cursor is `<index of the list>:<cursor within
 * that list>`.
 */
export async function pageAcross<List, Body>(
  lists: readonly List[],
  cursor: string | undefined,
  pageOf: (list: List, cursor: string | undefined) => Promise<Page<Body>>,
): Promise<Page<Body>> {
  const [, listIndex = '0', listCursor] = /^(\d+):(.+)?$/s.exec(cursor ?? '') ?? [];
  const index = Number(listIndex);
  const list = lists[index];
  if (list === undefined) return { bodies: [] };
  const { bodies, next } = await pageOf(list, listCursor);
  if (next !== undefined) return { bodies, next: `${index}:${next}` };
  return { bodies, next: index + 1 < lists.length ? `${index + 1}:` : undefined };
}

/** Collects the items of all pages. It also stops if the provider repeats a cursor. */
export async function allPages<Item>(
  pageOf: (cursor: string | undefined) => Promise<Page<Item>>,
): Promise<Item[]> {
  const items: Item[] = [];
  const seen = new Set<string | undefined>();
  for (let cursor: string | undefined; !seen.has(cursor);) {
    seen.add(cursor);
    const page = await pageOf(cursor);
    items.push(...page.bodies);
    cursor = page.next;
  }
  return items;
}
