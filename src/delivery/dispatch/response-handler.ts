import type { IncomingHttpHeaders } from 'node:http';
import type { Dispatcher } from 'undici';
import { MAX_READ_BYTES } from './send-result.js';

/** A body is read to its end so that the connection can be reused, but only up to this size. */
const MAX_DRAINED_BYTES = 64 * 2 ** 10;

/** Collects the response to one request. It calls `done` once: at the end, or on an abort. */
export class ResponseHandler implements Dispatcher.DispatchHandler {
  status?: number;
  retryAfter?: string;
  readonly chunks: Buffer[] = [];
  private bytes = 0;
  private controller?: Dispatcher.DispatchController;
  private finished = false;

  constructor(private readonly done: (error?: Error) => void) {}

  abort(error: Error): void {
    if (this.finished) return;
    this.finish(error);
    this.controller?.abort(error);
  }

  onRequestStart(controller: Dispatcher.DispatchController): void {
    this.controller = controller;
    if (this.finished) controller.abort(new Error('connected too late'));
  }

  onResponseStart(_: unknown, status: number, headers: IncomingHttpHeaders): void {
    if (status < 200) return;
    this.status = status;
    this.retryAfter = headers['retry-after']?.toString().slice(0, 64);
  }

  onResponseData(_: unknown, chunk: Buffer): void {
    if (this.bytes < MAX_READ_BYTES) this.chunks.push(chunk);
    this.bytes += chunk.length;
    if (this.bytes > MAX_DRAINED_BYTES) this.abort(new Error('the answer is too long'));
  }

  onResponseEnd(): void {
    this.finish();
  }

  onResponseError(_: unknown, error: Error): void {
    this.finish(error);
  }

  private finish(error?: Error): void {
    if (this.finished) return;
    this.finished = true;
    this.done(error);
  }
}
