import { createHash } from 'node:crypto';

/**
 * A seeded random generator. Each use has its own named stream, so that draws in one do not change
 * the others.
 */
export class Random {
  private draws = 0;
  private readonly seed: number;
  private readonly use: string;

  constructor(seed: number, use: string) {
    this.seed = seed;
    this.use = use;
  }

  /** From 0 to just under 1. */
  next(): number {
    const hash = createHash('sha256').update(`${this.seed} ${this.use} ${this.draws++}`);
    return hash.digest().readUInt32BE() / 2 ** 32;
  }

  chance(probability: number): boolean {
    return this.next() < probability;
  }

  between(least: number, most: number): number {
    return least + Math.floor(this.next() * (most - least + 1));
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.between(0, items.length - 1)] as Item;
  }

  /** Moves each item by up to `reach` places. */
  shuffle<Item>(items: readonly Item[], reach = items.length ** 2): Item[] {
    return items
      .map((item, index) => ({ item, place: index + this.next() * reach }))
      .sort((a, b) => a.place - b.place)
      .map(({ item }) => item);
  }
}
