/** After this many tries a transaction waits for every lock, and leaves deadlocks to PostgreSQL. */
const TRIES_WITHOUT_WAITING = 3;

/** Another transaction holds a lock that this one found it needs. It must roll back and start again. */
export class LockIsBusy extends Error {}

/** The arguments with which an SQL function takes locks. */
export type LockRequest = [names: string[], wait: boolean];

/**
 * The names that a transaction locks before it locks orders. To avoid deadlocks it may wait only once,
 * for a sorted list. But it learns of linked resources only after that. So it takes those locks without
 * waiting, and if one is busy it starts again with all that it has asked for in its first list.
 */
export class Locks {
  private readonly asked = new Set<string>();
  private readonly carried: string[];
  private readonly tries: number;
  private first = true;

  constructor(lastTry?: Locks) {
    this.carried = [...(lastTry?.asked ?? [])];
    this.tries = (lastTry?.tries ?? 0) + 1;
  }

  has(name: string): boolean {
    return this.asked.has(name);
  }

  request(names: readonly string[]): LockRequest {
    const all = this.first ? [...this.carried, ...names] : names;
    const wanted = all.filter((name) => !this.asked.has(name) && this.asked.add(name));
    const wait = this.first || this.tries > TRIES_WITHOUT_WAITING;
    this.first = false;
    return [wanted, wait];
  }
}
