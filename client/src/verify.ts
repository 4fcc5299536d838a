import { type Reason, TangguhError } from './error.js';
import type { Message, OutboundEnvelope } from './generated/schemas.js';

const DEFAULT_TOLERANCE_SECONDS = 300;

/** The headers of a `fetch` request, or of one of Node's. */
export type ReceivedHeaders =
  { get(name: string): string | null } | Record<string, string | string[] | undefined>;

export interface VerifyOptions {
  /** How many seconds the timestamp may be from this machine's clock; 300 by default. */
  tolerance?: number;
}

/** The messages that you publish yourself, from a map of each `event_type` to its `resource`. */
export type OwnMessage<Own> = {
  [Type in keyof Own]: Omit<OutboundEnvelope, 'event_type' | 'resource'> & {
    event_type: Type;
    resource: Own[Type];
  };
}[keyof Own];

function refusal(reason: Reason, details: string): TangguhError {
  return new TangguhError({ status: 401, reason, details });
}

function headerOf(headers: ReceivedHeaders, name: string): string {
  const value =
    typeof headers.get === 'function'
      ? headers.get(name)
      : Object.entries(headers).find(([given]) => given.toLowerCase() === name)?.[1];
  if (!value) throw refusal('missing_header', `the ${name} header is missing`);
  return [value].flat().join(' ');
}

function bytesOf(body: unknown): Buffer {
  if (typeof body === 'string') return Buffer.from(body);
  if (body instanceof ArrayBuffer) return Buffer.from(body);
  if (ArrayBuffer.isView(body)) return Buffer.from(body.buffer, body.byteOffset, body.byteLength);
  throw new TypeError(
    "verify needs the body as it was sent, as a string or bytes, and not parsed. Use express.raw({ type: '*/*' }) or await request.text()",
  );
}

function keysOf(secret: string | readonly (string | undefined)[]): Buffer[] {
  const secrets = [secret].flat().flatMap((each) => each?.trim() || []);
  // An empty or mistyped secret would decode to a key that anyone could sign with.
  if (secrets.length === 0 || !secrets.every((each) => /^whsec_[\w+/-]{16,}=*$/.test(each))) {
    throw new TypeError("verify needs the endpoint's secret, which starts with whsec_");
  }
  return secrets.map((each) => Buffer.from(each.slice('whsec_'.length), 'base64'));
}

/**
 * Returns the message if Tangguh signed it lately with one of the secrets, and throws otherwise. It
 * is synchronous, so that a forgotten `await` cannot let a forgery through.
 */
export function verify<Own = Record<never, never>>(
  body: string | Uint8Array | ArrayBuffer,
  headers: ReceivedHeaders,
  secret: string | readonly (string | undefined)[],
  { tolerance = DEFAULT_TOLERANCE_SECONDS }: VerifyOptions = {},
): Message | OwnMessage<Own> {
  // An import would keep the rest of the package from loading in a browser.
  const crypto = globalThis.process?.getBuiltinModule?.('node:crypto');
  if (!crypto) throw new TypeError('verify needs node:crypto, so call it on a server');
  const bytes = bytesOf(body);
  const keys = keysOf(secret);

  const id = headerOf(headers, 'webhook-id');
  const timestamp = headerOf(headers, 'webhook-timestamp');
  const signatures = headerOf(headers, 'webhook-signature').split(' ');
  const authentic = keys.some((key) => {
    const hmac = crypto.createHmac('sha256', key).update(`${id}.${timestamp}.`).update(bytes);
    const expected = Buffer.from(`v1,${hmac.digest('base64')}`);
    return signatures
      .map((signature) => Buffer.from(signature))
      .some((given) => given.length === expected.length && crypto.timingSafeEqual(given, expected));
  });
  if (!authentic) throw refusal('invalid_signature', 'no signature matches the body and secret');
  if (!(Math.abs(Date.now() / 1000 - Number(timestamp)) <= tolerance)) {
    throw refusal('stale_timestamp', `the timestamp is more than ${tolerance} seconds from now`);
  }
  return JSON.parse(bytes.toString()) as Message;
}
