import { LARGE_RESOURCE_BYTES } from '../sql/claim-deliveries.js';
import type { CapacityOf } from './claim-schedule.js';

/**
 * Enough recent attempts to keep a process busy. It is above the highest `max_concurrency`, so one
 * endpoint cannot take them all.
 */
const MAX_RECENT_ATTEMPTS = 256;
/**
 * An attempt older than this is only waiting on its socket, so it no longer counts as recent. That
 * keeps slow endpoints from holding up the others.
 */
export const SLOW_ATTEMPT_MS = 100;
/** The endpoints that have attempts in flight share this many sockets equally. */
const MAX_SOCKETS = 1024;
const MAX_BYTES = 32 * 2 ** 20;
const MAX_BYTES_PER_ENDPOINT = 4 * 2 ** 20;
/** An endpoint is slow while its last attempt with a large resource took longer than this. */
const SLOW_ENDPOINT_MS = 2000;
/** Slow endpoints leave this many bytes free, or a few of them would hold them all. */
const BYTES_FOR_QUICK_ENDPOINTS = 16 * 2 ** 20;

export interface InFlightAttempt {
  endpoint: number;
  bytes: number;
  startedAt: number;
}

/** Counts this replica's attempts in flight, to tell how many more it can start, and for whom. */
export class InFlightAttempts {
  private readonly attempts = new Set<InFlightAttempt>();
  private readonly usageByEndpoint = new Map<number, { count: number; bytes: number }>();
  /** The slow endpoints, each with the time until which it lets others go first. */
  private readonly slowEndpoints = new Map<number, number>();
  private bytes = 0;

  get size(): number {
    return this.attempts.size;
  }

  get bytesLeft(): number {
    return MAX_BYTES - this.bytes;
  }

  has(endpoint: number): boolean {
    return this.usageByEndpoint.has(endpoint);
  }

  start(endpoint: number, size: number): InFlightAttempt {
    const bytes = size > LARGE_RESOURCE_BYTES ? size : 0;
    const attempt = { endpoint, bytes, startedAt: performance.now() };
    this.attempts.add(attempt);
    this.addUsage(attempt, 1);
    return attempt;
  }

  end(attempt: InFlightAttempt): void {
    if (attempt.bytes > 0) this.noteSpeed(attempt);
    this.attempts.delete(attempt);
    this.addUsage(attempt, -1);
  }

  /** Counts the attempts that started within the last `SLOW_ATTEMPT_MS`. */
  countRecent(): number {
    const since = performance.now() - SLOW_ATTEMPT_MS;
    let recent = 0;
    for (const { startedAt } of this.attempts) if (startedAt > since) recent++;
    return recent;
  }

  freeSlots(): number {
    return MAX_RECENT_ATTEMPTS - this.countRecent();
  }

  readonly capacityOf: CapacityOf = (endpoint) => {
    const { count = 0, bytes = 0 } = this.usageByEndpoint.get(endpoint) ?? {};
    // The extra share is kept free for an endpoint that has nothing in flight yet.
    const maxCount = Math.max(2, Math.floor(MAX_SOCKETS / (this.usageByEndpoint.size + 1)));
    const yieldsUntil = this.slowEndpoints.get(endpoint);
    return {
      count: maxCount - count,
      bytes: performance.now() < (yieldsUntil ?? 0) ? 0 : MAX_BYTES_PER_ENDPOINT - bytes,
      reserved: yieldsUntil === undefined ? 0 : BYTES_FOR_QUICK_ENDPOINTS,
    };
  };

  /**
   * An endpoint claims again as soon as its attempt ends, so it would always get back the bytes that it has
   * just freed. When bytes are short, a slow one therefore waits until the others have had a claim.
   */
  private noteSpeed({ endpoint, startedAt }: InFlightAttempt): void {
    const now = performance.now();
    const short = this.bytesLeft <= BYTES_FOR_QUICK_ENDPOINTS;
    if (now - startedAt < SLOW_ENDPOINT_MS) this.slowEndpoints.delete(endpoint);
    else this.slowEndpoints.set(endpoint, short ? now + 2 * SLOW_ATTEMPT_MS : 0);
  }

  private addUsage({ endpoint, bytes }: InFlightAttempt, sign: 1 | -1): void {
    const usage = this.usageByEndpoint.get(endpoint) ?? { count: 0, bytes: 0 };
    usage.count += sign;
    usage.bytes += sign * bytes;
    this.bytes += sign * bytes;
    if (usage.count > 0) this.usageByEndpoint.set(endpoint, usage);
    else this.usageByEndpoint.delete(endpoint);
  }
}
