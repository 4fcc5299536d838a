import { chunksBySize } from '../../platform/values/chunks.js';

/** The most events or resources in one transaction. Live events may wait for its locks. */
export const MAX_BATCH_ROWS = 200;
const MAX_BATCH_BYTES = 4 * 2 ** 20;

export interface SizedEvent {
  seq: string;
  /** Of its body, in bytes. */
  size: number;
}

/** Splits events so that each part fits in one transaction. */
export function batchesOf<Event extends SizedEvent>(events: readonly Event[]): Generator<Event[]> {
  return chunksBySize(events, ({ size }) => size, {
    items: MAX_BATCH_ROWS,
    bytes: MAX_BATCH_BYTES,
  });
}
