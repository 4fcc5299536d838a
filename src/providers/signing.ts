import { createHmac } from 'node:crypto';
import { Refusal } from '../platform/values/refusal.js';

/** HMAC-SHA256 of a prefix followed by the body. */
export function hmac(
  key: string | NodeJS.ArrayBufferView,
  prefix: string,
  body: string | NodeJS.ArrayBufferView,
  encoding: 'hex' | 'base64' = 'hex',
): string {
  return createHmac('sha256', key).update(prefix).update(body).digest(encoding);
}

/** The values of one name in a header such as `t=1,v1=ab,v1=cd`, in lower case. */
export function valuesNamed(name: string, header: string, separator = ','): string[] {
  const prefix = `${name}=`;
  return header
    .toLowerCase()
    .split(separator)
    .map((entry) => entry.trim())
    .filter((entry) => entry.startsWith(prefix))
    .map((entry) => entry.slice(prefix.length));
}

export function sendTime(text: string | undefined, header: string): number {
  if (text !== undefined && /^\d{1,16}$/.test(text)) return Number(text);
  throw new Refusal('missing_header', `the ${header} header has no time in Unix seconds`);
}
