/** A place in an endpoint's queue. `due` is in Unix milliseconds. */
export interface QueuePosition {
  due: number;
  delivery: number;
}

/**
 * A request to claim one endpoint's deliveries, starting at a position: at most `count` of them,
 * and about `bytes` of large resources.
 */
export interface ClaimRequest extends QueuePosition {
  endpoint: number;
  count: number;
  bytes: number;
}

interface Entry extends QueuePosition {
  /** No claim is made for the endpoint before this time. */
  notBefore: number;
}

/** Tells how many more attempts and bytes this replica can take on for an endpoint. */
export type CapacityOf = (endpoint: number) => { count: number; bytes: number };

/** A claim has a fixed cost per endpoint, so free slots are not split into smaller shares. */
const MIN_CLAIM_SIZE = 8;
/** How long an endpoint at its limit waits for its next claim, unless an attempt ends first. */
export const AT_CAPACITY_WAIT_MS = 500;

/**
 * The endpoints that have pending deliveries, in round-robin order. It remembers where each queue
 * starts, so that a claim need not scan the deleted rows that PostgreSQL has not vacuumed yet.
 */
export class ClaimSchedule {
  private readonly entries = new Map<number, Entry>();

  /** Notes a pending delivery. An endpoint that is not listed yet goes to the end of the order. */
  add(endpoint: number, { due, delivery }: QueuePosition, notBefore?: number): void {
    const entry = this.entries.get(endpoint);
    if (!entry) {
      this.entries.set(endpoint, { due, delivery, notBefore: notBefore ?? 0 });
      return;
    }
    if ((due - entry.due || delivery - entry.delivery) < 0) Object.assign(entry, { due, delivery });
    entry.notBefore = notBefore ?? entry.notBefore;
  }

  clear(): void {
    this.entries.clear();
  }

  /** Ends an endpoint's wait, because one of its attempts has finished. */
  release(endpoint: number): void {
    const entry = this.entries.get(endpoint);
    if (entry) entry.notBefore = 0;
  }

  /**
   * Shares `freeSlots` among the endpoints that are ready. Each that gets a request is removed, and
   * the caller adds it again if the claim leaves deliveries behind.
   */
  take(now: number, freeSlots: number, capacityOf: CapacityOf): ClaimRequest[] {
    const ready: [number, Entry][] = [];
    for (const pair of this.entries) if (readyAt(pair[1]) <= now) ready.push(pair);
    const share = Math.max(MIN_CLAIM_SIZE, Math.floor(freeSlots / ready.length));

    const requests: ClaimRequest[] = [];
    for (const [endpoint, entry] of ready) {
      if (freeSlots <= 0) break;
      const capacity = capacityOf(endpoint);
      const count = Math.min(share, capacity.count);
      if (count <= 0) {
        entry.notBefore = now + AT_CAPACITY_WAIT_MS;
        continue;
      }
      freeSlots -= count;
      requests.push({
        endpoint,
        due: entry.due,
        delivery: entry.delivery,
        count,
        bytes: capacity.bytes,
      });
      this.entries.delete(endpoint);
    }
    return requests;
  }

  /** The earliest time at which any endpoint is ready for a claim. */
  nextReadyAt(): number {
    let next = Infinity;
    for (const entry of this.entries.values()) next = Math.min(next, readyAt(entry));
    return next;
  }
}

function readyAt({ due, notBefore }: Entry): number {
  return Math.max(due, notBefore);
}
