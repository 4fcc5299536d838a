import { createHmac } from 'node:crypto';

/** HMAC-SHA256 of a prefix followed by the body. */
export function hmac(
  key: string | NodeJS.ArrayBufferView,
  prefix: string,
  body: string | NodeJS.ArrayBufferView,
  encoding: 'hex' | 'base64' = 'hex',
): string {
  return createHmac('sha256', key).update(prefix).update(body).digest(encoding);
}
