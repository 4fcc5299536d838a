import { TangguhError } from './error.js';

const FIRST_DELAY_MS = 250;
const MAX_DELAY_MS = 8000;
/** A call fails rather than wait for longer than this. */
export const MAX_RETRY_AFTER_SECONDS = 60;
/** 0 is a connection that failed. A proxy answers 429, 502 and 504. */
const TRANSIENT_STATUSES = [0, 408, 429, 502, 503, 504];

export function isTransient(error: unknown): error is TangguhError {
  return error instanceof TangguhError && TRANSIENT_STATUSES.includes(error.status);
}

/** Reads `Retry-After`, which is a number of seconds or a date. */
export function readRetryAfter(header: string | null): number | undefined {
  if (!header) return undefined;
  const seconds = /^\d+$/.test(header) ? Number(header) : (Date.parse(header) - Date.now()) / 1000;
  return Number.isNaN(seconds) ? undefined : Math.max(0, seconds);
}

/** Waits longer after each failure, and a random bit more so that clients do not return together. */
export function backOff(failures: number, retryAfter = 0, signal?: AbortSignal): Promise<void> {
  const asked = Math.min(retryAfter, MAX_RETRY_AFTER_SECONDS) * 1000;
  const delay = Math.max(asked, Math.min(FIRST_DELAY_MS * 2 ** failures, MAX_DELAY_MS));
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const abort = (): void => {
      clearTimeout(timer);
      reject(signal?.reason);
    };
    const finish = (): void => {
      signal?.removeEventListener('abort', abort);
      resolve();
    };
    const timer = setTimeout(finish, delay * (1 + Math.random() / 4));
    signal?.addEventListener('abort', abort, { once: true });
  });
}
