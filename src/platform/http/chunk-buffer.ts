/** Each Buffer has a few hundred bytes of overhead, so a body that arrives byte by byte is merged often. */
const MAX_UNMERGED_CHUNKS = 64;

/** The parts of a body as they come, in little more memory than their bytes. */
export class ChunkBuffer {
  private parts: Buffer[] = [];
  private unmerged = 0;

  add(chunk: Buffer): void {
    this.parts.push(chunk);
    if (++this.unmerged < MAX_UNMERGED_CHUNKS) return;
    this.parts.push(Buffer.concat(this.parts.splice(-this.unmerged)));
    this.unmerged = (this.parts.at(-1) as Buffer).length < Buffer.poolSize ? 1 : 0;
  }

  /** Gives all the bytes, and keeps none. */
  join(): Buffer {
    const { parts } = this;
    this.clear();
    return parts.length === 1 ? (parts[0] as Buffer) : Buffer.concat(parts);
  }

  clear(): void {
    this.parts = [];
    this.unmerged = 0;
  }
}
