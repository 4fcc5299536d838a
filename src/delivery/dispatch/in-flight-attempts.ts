import { LARGE_RESOURCE_BYTES } from '../sql/claim-deliveries.js';
import type { CapacityOf } from './claim-schedule.js';

/** The attempts that keep a process busy. It is more than one endpoint can have. */
const MAX_RECENT_ATTEMPTS = 256;
/** An attempt that has waited this many milliseconds costs only a socket, and makes way for others. */
export const SLOW_ATTEMPT_MS = 100;
/** The sockets that the endpoints with attempts under way share equally. */
const MAX_SOCKETS = 1024;
const MAX_BYTES = 32 * 2 ** 20;
const MAX_BYTES_PER_ENDPOINT = 4 * 2 ** 20;

export interface InFlightAttempt {
  endpoint: number;
  bytes: number;
  startedAt: number;
}

/** The attempts under way on this replica, and so what it can take on without one endpoint hogging it. */
export class InFlightAttempts {
  private readonly attempts = new Set<InFlightAttempt>();
  private readonly usageByEndpoint = new Map<number, { count: number; bytes: number }>();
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
    this.attempts.delete(attempt);
    this.addUsage(attempt, -1);
  }

  /** The attempts that started a moment ago. */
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
    const maxCount = Math.max(2, Math.floor(MAX_SOCKETS / (this.usageByEndpoint.size + 1)));
    return { count: maxCount - count, bytes: MAX_BYTES_PER_ENDPOINT - bytes };
  };

  private addUsage({ endpoint, bytes }: InFlightAttempt, sign: 1 | -1): void {
    const usage = this.usageByEndpoint.get(endpoint) ?? { count: 0, bytes: 0 };
    usage.count += sign;
    usage.bytes += sign * bytes;
    this.bytes += sign * bytes;
    if (usage.count > 0) this.usageByEndpoint.set(endpoint, usage);
    else this.usageByEndpoint.delete(endpoint);
  }
}
