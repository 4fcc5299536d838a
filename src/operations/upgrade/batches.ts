/** The most events or resources in one transaction. Live events may wait for its locks. */
export const MAX_BATCH_ROWS = 200;
const MAX_BATCH_BYTES = 4 * 2 ** 20;

export interface SizedEvent {
  seq: string;
  /** Of its body, in bytes. */
  size: number;
}

/** Splits events so that each part fits in one transaction. */
export function* batchesOf<Event extends SizedEvent>(events: readonly Event[]): Generator<Event[]> {
  let batch: Event[] = [];
  let bytes = 0;
  for (const event of events) {
    bytes += event.size;
    if (batch.push(event) < MAX_BATCH_ROWS && bytes < MAX_BATCH_BYTES) continue;
    yield batch;
    [batch, bytes] = [[], 0];
  }
  if (batch.length > 0) yield batch;
}
