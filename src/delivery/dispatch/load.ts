import { SMALL_BYTES } from '../sql/claim-deliveries.js';
import type { Allowance } from './agenda.js';

/** The attempts that keep a process busy. It is more than one endpoint can have. */
const BUSY = 256;
/** An attempt that has waited this many milliseconds costs only a socket, and makes way for others. */
export const PATIENCE = 100;
/** The sockets that the endpoints with attempts under way share equally. */
const SOCKETS = 1024;
const MAX_BYTES = 32 * 2 ** 20;
const MAX_BYTES_EACH = 4 * 2 ** 20;

export interface Flight {
  endpoint: number;
  bytes: number;
  startedAt: number;
}

/** The attempts under way on this replica, and so what it can take on without one endpoint hogging it. */
export class Load {
  private readonly flights = new Set<Flight>();
  private readonly shares = new Map<number, { count: number; bytes: number }>();
  private bytes = 0;

  get size(): number {
    return this.flights.size;
  }

  get bytesLeft(): number {
    return MAX_BYTES - this.bytes;
  }

  has(endpoint: number): boolean {
    return this.shares.has(endpoint);
  }

  start(endpoint: number, size: number): Flight {
    const bytes = size > SMALL_BYTES ? size : 0;
    const flight = { endpoint, bytes, startedAt: performance.now() };
    this.flights.add(flight);
    this.count(flight, 1);
    return flight;
  }

  end(flight: Flight): void {
    this.flights.delete(flight);
    this.count(flight, -1);
  }

  /** The attempts that started a moment ago. */
  young(): number {
    const since = performance.now() - PATIENCE;
    let young = 0;
    for (const { startedAt } of this.flights) if (startedAt > since) young++;
    return young;
  }

  room(): number {
    return BUSY - this.young();
  }

  readonly allowance: Allowance = (endpoint) => {
    const { count = 0, bytes = 0 } = this.shares.get(endpoint) ?? {};
    const most = Math.max(2, Math.floor(SOCKETS / (this.shares.size + 1)));
    return { count: most - count, bytes: MAX_BYTES_EACH - bytes };
  };

  private count({ endpoint, bytes }: Flight, sign: 1 | -1): void {
    const share = this.shares.get(endpoint) ?? { count: 0, bytes: 0 };
    share.count += sign;
    share.bytes += sign * bytes;
    this.bytes += sign * bytes;
    if (share.count > 0) this.shares.set(endpoint, share);
    else this.shares.delete(endpoint);
  }
}
