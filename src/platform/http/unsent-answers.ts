import type { ServerResponse } from 'node:http';
import { Injectable } from '@nestjs/common';
import { Refusal } from '../values/refusal.js';

const MAX_BYTES = 48 * 2 ** 20;
/** An answer up to this size is not counted, so large ones cannot crowd it out. */
const SMALL_ANSWER_BYTES = 64 * 2 ** 10;
/** When there is no room, a reader that has not taken its bytes in this time is cut off to make some. */
const STALLED_READER_MS = 10_000;

/** Limits the bytes that the process holds for callers who have not read their answers yet. */
@Injectable()
export class UnsentAnswers {
  /** Oldest first. */
  private readonly held = new Map<ServerResponse, { bytes: number; since: number }>();
  private bytes = 0;

  /**
   * Counts `bytes` until the response closes, in place of what it had before. Without room it refuses,
   * unless the answer has begun or tells of a change that has been made.
   */
  hold(response: ServerResponse, bytes: number): void {
    const known = this.release(response);
    if (bytes <= SMALL_ANSWER_BYTES || response.destroyed) return;
    if (!response.headersSent && response.req.method === 'GET' && !this.makeRoom(bytes)) {
      throw new Refusal('overloaded', 'too many large answers are being sent; try again');
    }
    this.held.set(response, { bytes, since: performance.now() });
    this.bytes += bytes;
    if (!known) response.once('close', () => this.release(response));
  }

  private release(response: ServerResponse): boolean {
    this.bytes -= this.held.get(response)?.bytes ?? 0;
    return this.held.delete(response);
  }

  private makeRoom(bytes: number): boolean {
    for (const [response, { since }] of this.held) {
      if (this.bytes + bytes <= MAX_BYTES) break;
      if (performance.now() - since < STALLED_READER_MS) return false;
      this.release(response);
      response.destroy();
    }
    return true;
  }
}
