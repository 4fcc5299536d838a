export function* chunksOf<Item>(items: readonly Item[], size: number): Generator<Item[]> {
  for (let start = 0; start < items.length; start += size) yield items.slice(start, start + size);
}

/** Splits items into chunks of limited count and size. A chunk ends with the item that reaches a limit. */
export function* chunksBySize<Item>(
  items: Iterable<Item>,
  sizeOf: (item: Item) => number,
  limits: { items: number; bytes: number },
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
