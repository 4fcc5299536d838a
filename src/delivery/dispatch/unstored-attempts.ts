import type { AttemptRecord } from '../sql/record-attempts.js';

const FIRST_WAIT_MS = 5;
const MAX_WAIT_MS = 1000;

interface Entry {
  /** It is not tried before this time of `performance.now()`. */
  notBefore: number;
  waits: number;
  /** Set once a statement with it has failed: the most attempts that its next statement may have. */
  maxBatch?: number;
  failedAlone?: boolean;
}

/**
 * Finished attempts that are not in the database yet. One that cannot be stored now steps aside, so that
 * it delays no other.
 */
export class UnstoredAttempts {
  private readonly entries = new Map<AttemptRecord, Entry>();

  get size(): number {
    return this.entries.size;
  }

  has(delivery: number): boolean {
    return this.entries.keys().some((record) => record.delivery === delivery);
  }

  add(record: AttemptRecord): void {
    this.entries.set(record, { notBefore: 0, waits: 0 });
  }

  /** The attempts that can share a statement with a claim, oldest first. */
  ready(): AttemptRecord[] {
    return this.due(false).map(([record]) => record);
  }

  /** The next batch of the attempts that may have made a statement fail. */
  suspects(): AttemptRecord[] {
    const due = this.due(true);
    return due.slice(0, due[0]?.[1].maxBatch).map(([record]) => record);
  }

  /** Forgets the attempts of a statement, except those whose deliveries were `locked`. */
  stored(records: readonly AttemptRecord[], locked: readonly number[]): void {
    for (const record of records) {
      if (locked.includes(record.delivery)) this.postpone(record);
      else this.entries.delete(record);
    }
  }

  /** Halves the batch of a statement that failed. Returns an attempt the first time that it fails alone. */
  failed(records: readonly AttemptRecord[]): AttemptRecord | undefined {
    for (const record of records) this.entryOf(record).maxBatch = Math.ceil(records.length / 2);
    const [only] = records;
    if (!only || records.length > 1) return undefined;
    this.postpone(only);
    const entry = this.entryOf(only);
    if (entry.failedAlone) return undefined;
    entry.failedAlone = true;
    return only;
  }

  /** The milliseconds until any attempt is to be tried. */
  wait(): number {
    let next = Infinity;
    for (const { notBefore } of this.entries.values()) next = Math.min(next, notBefore);
    return next - performance.now();
  }

  private postpone(record: AttemptRecord): void {
    const entry = this.entryOf(record);
    entry.notBefore = performance.now() + Math.min(FIRST_WAIT_MS * 2 ** entry.waits++, MAX_WAIT_MS);
  }

  private due(suspect: boolean): [AttemptRecord, Entry][] {
    const now = performance.now();
    return [...this.entries].filter(
      ([, { notBefore, maxBatch }]) => notBefore <= now && (maxBatch !== undefined) === suspect,
    );
  }

  private entryOf(record: AttemptRecord): Entry {
    return this.entries.get(record) as Entry;
  }
}
