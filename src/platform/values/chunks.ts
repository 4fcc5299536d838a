export function* chunksOf<Item>(items: readonly Item[], size: number): Generator<Item[]> {
  for (let start = 0; start < items.length; start += size) yield items.slice(start, start + size);
}

/** Ends a chunk as soon as it has reached one of the limits, so the largest item still has a place. */
export function* boundedChunks<Item>(
  items: Iterable<Item>,
  limits: { items: number; bytes: number },
  sizeOf: (item: Item) => number,
): Generator<Item[]> {
  let chunk: Item[] = [];
  let bytes = 0;
  for (const item of items) {
    bytes += sizeOf(item);
    if (chunk.push(item) < limits.items && bytes < limits.bytes) continue;
    yield chunk;
    [chunk, bytes] = [[], 0];
  }
  if (chunk.length > 0) yield chunk;
}
