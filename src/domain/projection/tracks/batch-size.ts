import { MAX_CLAIM_EVENTS } from '../../../ingestion/work-queue.js';

/** How many events to claim: fewer after a batch that was too much, and more again after one that went well. */
export class BatchSize {
  events = MAX_CLAIM_EVENTS;

  constructor(private readonly least = 1) {}

  get isLargest(): boolean {
    return this.events === MAX_CLAIM_EVENTS;
  }

  shrinkBelow(size: number): void {
    this.events = Math.min(this.events, Math.max(this.least, size >> 1));
  }

  grow(): void {
    this.events = Math.min(Math.ceil(this.events * 1.5), MAX_CLAIM_EVENTS);
  }
}
