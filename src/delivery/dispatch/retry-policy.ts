import { readRetryAfter } from '../../platform/values/retry-after.js';
import type { DeliveryStatus } from '../delivery-status.js';
import { type SendResult, isSuccess } from './send-result.js';

/** What becomes of a delivery after an attempt. Times are Unix milliseconds. */
export interface RetryDecision {
  status: DeliveryStatus;
  /** The attempt counts as a failure of the endpoint, and uses up a step of the retry schedule. */
  failed: boolean;
  due?: number;
  /** The earliest time that the endpoint's `Retry-After` allows. */
  not_before?: number;
  /** The endpoint answered 410 Gone, so it is disabled. */
  gone?: boolean;
}

export interface RetryContext {
  schedule: readonly number[];
  /** How many attempts failed before this one. */
  failures: number;
  retryClientErrors: boolean;
  now: number;
  /** A random number from 0 to 1, for the jitter. */
  random: number;
}

const JITTER = 0.2;
const RETRYABLE_CLIENT_ERRORS = [408, 425, 429];

export function decideRetry(
  { status_code: code = 0, retry_after, interrupted }: Partial<SendResult>,
  { schedule, failures, retryClientErrors, now, random }: RetryContext,
): RetryDecision {
  if (isSuccess(code)) return { status: 'delivered', failed: false };
  if (interrupted) return retryAt(now);

  const gone = code === 410;
  const permanent = code >= 400 && code < 500 && !RETRYABLE_CLIENT_ERRORS.includes(code);
  const wait = schedule[failures];
  if (wait === undefined || (permanent && !retryClientErrors)) {
    return { status: 'dead', failed: true, gone };
  }
  const not_before = now + (readRetryAfter(retry_after, now) ?? 0);
  const scheduled = now + Math.round(wait * (1 + JITTER * (2 * random - 1)));
  return {
    status: 'pending',
    failed: true,
    due: Math.max(scheduled, not_before),
    not_before,
    gone,
  };
}

/** For an attempt that failed on Tangguh's side. It uses up no step of the retry schedule. */
export function retryAt(due: number): RetryDecision {
  return { status: 'pending', failed: false, due };
}
