/** Each buffer costs a few hundred bytes, which a body that comes a byte at a time would multiply. */
const MAX_LOOSE = 64;

/** The parts of a body as they come, in little more memory than their bytes. */
export class ChunkBuffer {
  private parts: Buffer[] = [];
  private loose = 0;

  add(chunk: Buffer): void {
    this.parts.push(chunk);
    if (++this.loose < MAX_LOOSE) return;
    this.parts.push(Buffer.concat(this.parts.splice(-this.loose)));
    this.loose = (this.parts.at(-1) as Buffer).length < Buffer.poolSize ? 1 : 0;
  }

  /** Gives all the bytes, and keeps none. */
  join(): Buffer {
    const { parts } = this;
    this.clear();
    return parts.length === 1 ? (parts[0] as Buffer) : Buffer.concat(parts);
  }

  clear(): void {
    this.parts = [];
    this.loose = 0;
  }
}
