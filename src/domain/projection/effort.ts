import type { Sql } from '../../platform/database/sql.js';
import { TimeSlice } from '../../platform/scheduling/time-slice.js';
import { halvesOf } from '../../platform/values/halves.js';
import type { ResourceKey } from '../kinds/resource.js';
import { HeldUp } from './held-up.js';
import type { LoadedResource, Transition } from './loaded-resource.js';

const MiB = 2 ** 20;
/** The text that a batch may read, build and write messages of. In memory that takes several times as much. */
const MAX_BATCH_BYTES = 24 * MiB;
/** The same for a single event or resource, which cannot be split any further. */
const MAX_LONE_BYTES = 128 * MiB;
/** A resource that takes more of a batch's bytes is heavy work. */
const MAX_LIGHT_RESOURCE_BYTES = 2 * MiB;
/** How many payments and invoices may be opened because they are linked to those of a batch. */
const MAX_LINKED = { lightest: 1000, light: 1000, heavy: 15_000 };
/** Light work has about a second. It counts slices, so that a wait for the database counts as only one. */
const MAX_LIGHT_SLICES = 50;
/** The server ends a transaction that it has not heard of for a second. */
const HEARTBEAT_MS = 300;

/**
 * Light work is that of events that others wait behind. The lightest does not even stop to upgrade a resource.
 * Heavy work may take its time.
 */
export type Weight = 'lightest' | 'light' | 'heavy';

/** A batch asks for more than it may. It must be split, or be done as heavy work. */
export class TooHeavy extends HeldUp {}

/** Runs `work` on all of `items`, or on each half in turn if they are too heavy for one transaction. */
export async function inParts<Item, Result>(
  items: readonly Item[],
  work: (items: Item[]) => Promise<Result>,
): Promise<Result[]> {
  try {
    return [await work([...items])];
  } catch (error) {
    if (!(error instanceof TooHeavy) || items.length < 2) throw error;
    const [first, second] = halvesOf(items);
    return [...(await inParts(first, work)), ...(await inParts(second, work))];
  }
}

/** Holds one transaction's work to its limits, and lets the rest of the replica run beside it. */
export class Effort {
  private maxBytes = MAX_BATCH_BYTES;
  private maxLinked = Infinity;
  private bytes = 0;
  private readonly bytesOf = new Map<ResourceKey, number>();
  private slices = 0;
  private readonly slice = new TimeSlice();
  private beatAt = performance.now();

  constructor(
    private readonly sql: Sql,
    private readonly weight: Weight,
  ) {}

  /** How much metadata a statement may read, of one row and of all. Events and messages take three times as much again. */
  get readableBytes(): [ofRow: number, ofAll: number] {
    const left = this.maxBytes - this.bytes;
    return [(this.weight === 'heavy' ? left : MAX_LIGHT_RESOURCE_BYTES) >> 2, left >> 2];
  }

  /** Call it first, with the number of events or resources in the batch. */
  begin(size: number): void {
    this.maxBytes = size === 1 && this.weight === 'heavy' ? MAX_LONE_BYTES : MAX_BATCH_BYTES;
    this.bytes = 0;
    this.bytesOf.clear();
    this.maxLinked = 2 * size + MAX_LINKED[this.weight];
  }

  spend({ key }: LoadedResource, bytes: number): void {
    const ofResource = (this.bytesOf.get(key) ?? 0) + bytes;
    this.bytesOf.set(key, ofResource);
    if (ofResource > MAX_LIGHT_RESOURCE_BYTES) this.needHeavy('it has much metadata', [key]);
    if ((this.bytes += bytes) > this.maxBytes) throw this.tooMuchText();
  }

  tooMuchText(causes?: readonly ResourceKey[]): TooHeavy {
    return new TooHeavy('it touches more metadata than fits in memory', causes);
  }

  /** Each change of a resource may write messages, which have its metadata. */
  spendOn({ loaded, after, changes }: Transition): Promise<void> {
    if (changes) this.spend(loaded, after?.metadata.length ?? 0);
    return this.pause();
  }

  /** Call it before so many resources are open at once. */
  allowOpen(count: number, causes: readonly ResourceKey[]): void {
    if (count <= this.maxLinked) return;
    throw new TooHeavy(
      `it is linked to over ${MAX_LINKED[this.weight]} payments and invoices`,
      causes,
    );
  }

  needHeavy(why: string, causes?: readonly ResourceKey[]): void {
    if (this.weight !== 'heavy') throw new TooHeavy(why, causes);
  }

  /** Call it for each item of a loop that can be long. */
  async pause(): Promise<void> {
    if (!this.slice.isOver) return;
    if (++this.slices > MAX_LIGHT_SLICES) this.needHeavy('it takes too long');
    if (performance.now() - this.beatAt > HEARTBEAT_MS) await this.beat();
    await this.slice.next();
  }

  /** Keeps the transaction open while `work`, which runs no statements, goes on elsewhere. */
  async waitFor<Result>(work: Promise<Result>): Promise<Result> {
    const settled = Promise.allSettled([work]);
    for (;;) {
      const { promise: due, resolve } = Promise.withResolvers<undefined>();
      using _timer = setTimeout(resolve, HEARTBEAT_MS, undefined);
      if (await Promise.race([settled, due])) return work;
      await this.beat();
    }
  }

  private async beat(): Promise<void> {
    await this.sql.query('SELECT');
    this.beatAt = performance.now();
  }
}
