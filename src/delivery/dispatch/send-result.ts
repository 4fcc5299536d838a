/** The result of one request to an endpoint. A failed request is a result too, not an exception. */
export interface SendResult {
  request_id: string;
  duration_ms: number;
  status_code?: number;
  /** Why the request failed. It is absent after a 2xx. */
  error?: string;
  /** The start of the response body. */
  response?: string;
  retry_after?: string;
  /** This replica aborted the request because it is shutting down. */
  interrupted?: boolean;
}

const MAX_STORED_BYTES = 1024;
/** More is read than is stored, so that a secret which spans the cut is still redacted. */
export const MAX_READ_BYTES = 4 * MAX_STORED_BYTES;

/** Turns the start of a response body into storable text, and redacts any echoed secret. */
export function responseExcerpt(body: Buffer, secrets: readonly string[]): string {
  let text = body.toString('utf8', 0, MAX_READ_BYTES).replaceAll('\0', '\ufffd');
  for (const secret of secrets) text = text.replaceAll(secret, '[redacted]');
  if (text.length * 3 <= MAX_STORED_BYTES) return text;
  return text.slice(0, new TextEncoder().encodeInto(text, new Uint8Array(MAX_STORED_BYTES)).read);
}

export function isSuccess(status: number | undefined): boolean {
  return status !== undefined && status >= 200 && status < 300;
}
