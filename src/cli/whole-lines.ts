const NEWLINE = 0x0a;
/** Far above any event: a file that is one giant line is not read into memory. */
export const LONGEST_LINE = 64 * 2 ** 20;

/** Regroups a stream into runs of whole lines, of about `size` bytes. `null` is a line too long. */
export async function* wholeLines(
  input: AsyncIterable<Buffer>,
  size: number,
): AsyncGenerator<Buffer | null> {
  let held: Buffer[] = [];
  let bytes = 0;
  for await (let chunk of input) {
    if (bytes > LONGEST_LINE) {
      held = [];
      const newline = chunk.indexOf(NEWLINE);
      if (newline === -1) continue;
      yield null;
      chunk = chunk.subarray(newline + 1);
      bytes = 0;
    }
    const end = bytes + chunk.length < size ? 0 : chunk.lastIndexOf(NEWLINE) + 1;
    if (end > 0) {
      yield Buffer.concat([...held, chunk.subarray(0, end)]);
      held = [];
      bytes = 0;
    }
    held.push(chunk.subarray(end));
    bytes += chunk.length - end;
    if (bytes > LONGEST_LINE) {
      const all = Buffer.concat(held);
      const whole = all.lastIndexOf(NEWLINE) + 1;
      if (whole > 0) yield all.subarray(0, whole);
    }
  }
  if (bytes > 0) yield bytes > LONGEST_LINE ? null : Buffer.concat(held);
}

/** Two runs of lines of about the same size, or nothing if it is one line. */
export function halve(lines: Buffer): [Buffer, Buffer] | undefined {
  const inner = lines.subarray(0, -1);
  const later = inner.indexOf(NEWLINE, inner.length >> 1);
  const newline = later === -1 ? inner.lastIndexOf(NEWLINE) : later;
  return newline === -1 ? undefined : [lines.subarray(0, newline + 1), lines.subarray(newline + 1)];
}
