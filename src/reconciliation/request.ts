import { parseJson } from '../platform/values/json.js';
import { messageOf } from '../platform/values/refusal.js';
import { type Answer, ApiFailure } from '../providers/provider-api.js';
import { settingOf } from '../providers/source.js';
import type { AskableSource } from './lookup.js';

/** What all the answers of one lookup may hold together. */
export const MAX_BYTES = 32 * 2 ** 20;

export interface Request {
  path: string;
  headers?: Record<string, string>;
  signal: AbortSignal;
  /** Unix seconds, for an answer that has no `Date`. */
  now: number;
  /** Is lowered by the size of the answer. */
  room: { bytes: number };
}

/** One GET with the source's key. A redirect is a failure, so that the key goes nowhere else. */
export async function request(source: AskableSource, given: Request): Promise<Answer | undefined> {
  const { path, headers, signal } = given;
  const authorization = source.provider.api.authorization(source.lookups.key);
  try {
    const response = await fetch(source.lookups.url + path, {
      headers: { accept: 'application/json', 'user-agent': 'tangguh', ...headers, authorization },
      redirect: 'manual',
      signal,
    });
    if (response.ok) {
      const date = Date.parse(response.headers.get('date') ?? '') / 1000 || given.now;
      return { body: parseJson(await bytesOf(response, given.room)), date };
    }
    await response.body?.cancel();
    if (response.status === 404) return undefined;
    const { status } = response;
    const retryAfter = response.headers.get('retry-after') ?? undefined;
    throw new ApiFailure(`HTTP ${status}${adviceOn(status, source)}`, status, retryAfter);
  } catch (error) {
    const { status, retryAfter, cause } = error as Partial<ApiFailure>;
    const problem = messageOf(cause ?? error);
    throw new ApiFailure(`GET ${path.split('?')[0]}: ${problem}`, status, retryAfter);
  }
}

function adviceOn(status: number, { name, provider }: AskableSource): string {
  const key = settingOf(name, provider.api.usesSecret ? 'SECRET' : 'API_KEY');
  if (status === 401 || status === 403) return `; check ${key}, its permissions and its mode`;
  return status < 400 ? `; redirects are not followed, so check ${settingOf(name, 'API_URL')}` : '';
}

async function bytesOf(response: Response, room: Request['room']): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  for await (const chunk of response.body ?? []) {
    room.bytes -= (chunk as Uint8Array).length;
    if (room.bytes < 0) throw new Error(`the answer is larger than ${MAX_BYTES / 2 ** 20} MiB`);
    chunks.push(chunk as Uint8Array);
  }
  return Buffer.concat(chunks);
}
