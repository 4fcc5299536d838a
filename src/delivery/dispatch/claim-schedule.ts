/** A place in an endpoint's queue. `due` is in Unix milliseconds. */
export interface QueuePosition {
  due: number;
  delivery: number;
}

/** A wish to claim, from a position on, at most `count` deliveries and `bytes` of large resources. */
export interface ClaimRequest extends QueuePosition {
  endpoint: number;
  count: number;
  bytes: number;
}

interface Entry extends QueuePosition {
  /** It is not asked before this time. */
  notBefore: number;
}

/** What an endpoint may still be given on this replica. */
export type CapacityOf = (endpoint: number) => { count: number; bytes: number };

/** Fewer at a time would cost more each. */
const MIN_CLAIM_SIZE = 8;
/** The wait of an endpoint that has all that this replica allows it, unless an attempt ends first. */
export const AT_CAPACITY_WAIT_MS = 500;

/**
 * The endpoints that have pending deliveries, in the order of their turns. Knowing where each queue
 * starts spares a claim the dead rows before it.
 */
export class ClaimSchedule {
  private readonly entries = new Map<number, Entry>();

  /** Notes a pending delivery. A new endpoint takes the last turn. */
  add(endpoint: number, { due, delivery }: QueuePosition, notBefore?: number): void {
    const entry = this.entries.get(endpoint);
    if (!entry) {
      this.entries.set(endpoint, { due, delivery, notBefore: notBefore ?? 0 });
      return;
    }
    if ((due - entry.due || delivery - entry.delivery) < 0) Object.assign(entry, { due, delivery });
    entry.notBefore = notBefore ?? entry.notBefore;
  }

  /** Lets an endpoint be asked at once, now that it has room again. */
  release(endpoint: number): void {
    const entry = this.entries.get(endpoint);
    if (entry) entry.notBefore = 0;
  }

  /** Shares `room` among the endpoints whose turn it is, and forgets them until they are added again. */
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

  /** When an endpoint's turn next comes. */
  nextReadyAt(): number {
    let next = Infinity;
    for (const entry of this.entries.values()) next = Math.min(next, readyAt(entry));
    return next;
  }
}

function readyAt({ due, notBefore }: Entry): number {
  return Math.max(due, notBefore);
}
