import type { IncomingHttpHeaders } from 'node:http';
import type { Dispatcher } from 'undici';
import { READ_BYTES } from './answer.js';

/** A longer body is not worth reading to its end in order to keep the connection. */
const DRAINED_BYTES = 64 * 2 ** 10;

/** Follows one request, and calls `done` exactly once: at its end, or when it is cut. */
export class Exchange implements Dispatcher.DispatchHandler {
  status?: number;
  retryAfter?: string;
  readonly chunks: Buffer[] = [];
  private bytes = 0;
  private controller?: Dispatcher.DispatchController;
  private over = false;

  constructor(private readonly done: (error?: Error) => void) {}

  cut(error: Error): void {
    if (this.over) return;
    this.finish(error);
    this.controller?.abort(error);
  }

  onRequestStart(controller: Dispatcher.DispatchController): void {
    this.controller = controller;
    if (this.over) controller.abort(new Error('connected too late'));
  }

  onResponseStart(_: unknown, status: number, headers: IncomingHttpHeaders): void {
    if (status < 200) return;
    this.status = status;
    this.retryAfter = headers['retry-after']?.toString().slice(0, 64);
  }

  onResponseData(_: unknown, chunk: Buffer): void {
    if (this.bytes < READ_BYTES) this.chunks.push(chunk);
    this.bytes += chunk.length;
    if (this.bytes > DRAINED_BYTES) this.cut(new Error('the answer is too long'));
  }

  onResponseEnd(): void {
    this.finish();
  }

  onResponseError(_: unknown, error: Error): void {
    this.finish(error);
  }

  private finish(error?: Error): void {
    if (this.over) return;
    this.over = true;
    this.done(error);
  }
}
