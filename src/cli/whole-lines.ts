const NEWLINE = 0x0a;
/**
 * Far larger than any event. It keeps a file that is one giant line from being read into memory.
 */
export const MAX_LINE_BYTES = 64 * 2 ** 20;

export interface BatchSize {
  bytes: number;
  lines: number;
}

/**
 * Groups a stream into batches of whole lines. A batch ends when it reaches either limit. `null`
 * stands for a line that is too long.
 */
export async function* wholeLines(
  input: AsyncIterable<Buffer>,
  limit: BatchSize,
): AsyncGenerator<Buffer | null> {
  let batch: Buffer[] = [];
  let size = { bytes: 0, lines: 0 };
  const take = (): Buffer => {
    const lines = Buffer.concat(batch);
    batch = [];
    size = { bytes: 0, lines: 0 };
    return lines;
  };
  for await (const line of linesIn(input)) {
    if (!line) {
      if (batch.length > 0) yield take();
      yield null;
      continue;
    }
    batch.push(line);
    size.bytes += line.length;
    if (++size.lines === limit.lines || size.bytes >= limit.bytes) yield take();
  }
  if (batch.length > 0) yield take();
}

/**
 * Yields each line with its line ending. Unlike `readline`, it keeps bytes that are not UTF-8, so
 * that the server can refuse them.
 */
async function* linesIn(input: AsyncIterable<Buffer>): AsyncGenerator<Buffer | null> {
  let pieces: Buffer[] = [];
  let length = 0;
  const line = (): Buffer | null =>
    length > MAX_LINE_BYTES ? null : pieces[1] ? Buffer.concat(pieces) : (pieces[0] as Buffer);
  for await (const chunk of input) {
    for (let start = 0; start < chunk.length;) {
      const newline = chunk.indexOf(NEWLINE, start);
      const piece = chunk.subarray(start, newline + 1 || chunk.length);
      start += piece.length;
      length += piece.length;
      if (length <= MAX_LINE_BYTES) pieces.push(piece);
      if (newline === -1) continue;
      yield line();
      pieces = [];
      length = 0;
    }
  }
  if (length > 0) yield line();
}

/** Splits a batch into two of about the same size. Returns `undefined` for a single line. */
export function halve(lines: Buffer): [Buffer, Buffer] | undefined {
  const inner = lines.subarray(0, -1);
  const later = inner.indexOf(NEWLINE, inner.length >> 1);
  const newline = later === -1 ? inner.lastIndexOf(NEWLINE) : later;
  return newline === -1 ? undefined : [lines.subarray(0, newline + 1), lines.subarray(newline + 1)];
}
