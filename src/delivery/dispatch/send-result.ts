/** What came of one request to an endpoint. A failure is data, not an exception. */
export interface SendResult {
  request_id: string;
  duration_ms: number;
  status_code?: number;
  /** Why it failed, unless the status is a 2xx. */
  error?: string;
  /** The start of the answer's body. */
  response?: string;
  retry_after?: string;
  /** This replica gave up on it, in order to stop. */
  interrupted?: boolean;
}

const MAX_STORED_BYTES = 1024;
/** More is read than is kept, so that a secret which lies across the cut is still recognised. */
export const MAX_READ_BYTES = 4 * MAX_STORED_BYTES;

/** The start of a body as text that can be stored, less the secrets that an endpoint may echo. */
export function responseExcerpt(body: Buffer, secrets: readonly string[]): string {
  let text = body.toString('utf8', 0, MAX_READ_BYTES).replaceAll('\0', '\ufffd');
  for (const secret of secrets) text = text.replaceAll(secret, '[redacted]');
  if (text.length * 3 <= MAX_STORED_BYTES) return text;
  return text.slice(0, new TextEncoder().encodeInto(text, new Uint8Array(MAX_STORED_BYTES)).read);
}

export function isSuccess(status: number | undefined): boolean {
  return status !== undefined && status >= 200 && status < 300;
}
