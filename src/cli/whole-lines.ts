const NEWLINE = 0x0a;
/** Far above any event: a file that is one giant line is not read into memory. */
export const LONGEST_LINE = 64 * 2 ** 20;

export interface BatchSize {
  bytes: number;
  lines: number;
}

/** Regroups a stream into runs of whole lines, each ending once it is full. `null` is a line too long. */
export async function* wholeLines(
  input: AsyncIterable<Buffer>,
  full: BatchSize,
): AsyncGenerator<Buffer | null> {
  let run: Buffer[] = [];
  let size = { bytes: 0, lines: 0 };
  const take = (): Buffer => {
    const lines = Buffer.concat(run);
    run = [];
    size = { bytes: 0, lines: 0 };
    return lines;
  };
  for await (const line of linesIn(input)) {
    if (!line) {
      if (run.length > 0) yield take();
      yield null;
      continue;
    }
    run.push(line);
    size.bytes += line.length;
    if (++size.lines === full.lines || size.bytes >= full.bytes) yield take();
  }
  if (run.length > 0) yield take();
}

/** Each line with its line end. Unlike `readline`, it keeps bytes that are not UTF-8, to be refused. */
async function* linesIn(input: AsyncIterable<Buffer>): AsyncGenerator<Buffer | null> {
  let pieces: Buffer[] = [];
  let length = 0;
  const line = (): Buffer | null =>
    length > LONGEST_LINE ? null : pieces[1] ? Buffer.concat(pieces) : (pieces[0] as Buffer);
  for await (const chunk of input) {
    for (let start = 0; start < chunk.length;) {
      const newline = chunk.indexOf(NEWLINE, start);
      const piece = chunk.subarray(start, newline + 1 || chunk.length);
      start += piece.length;
      length += piece.length;
      if (length <= LONGEST_LINE) pieces.push(piece);
      if (newline === -1) continue;
      yield line();
      pieces = [];
      length = 0;
    }
  }
  if (length > 0) yield line();
}

/** Two runs of lines of about the same size, or nothing if it is one line. */
export function halve(lines: Buffer): [Buffer, Buffer] | undefined {
  const inner = lines.subarray(0, -1);
  const later = inner.indexOf(NEWLINE, inner.length >> 1);
  const newline = later === -1 ? inner.lastIndexOf(NEWLINE) : later;
  return newline === -1 ? undefined : [lines.subarray(0, newline + 1), lines.subarray(newline + 1)];
}
