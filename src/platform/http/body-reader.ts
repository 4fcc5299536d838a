import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Readable, Transform } from 'node:stream';
import { createBrotliDecompress, createUnzip } from 'node:zlib';
import { Injectable } from '@nestjs/common';
import { Settings } from '../config/settings.js';
import { Clock } from '../scheduling/clock.js';
import { Refusal } from '../values/refusal.js';
import { excerpt } from '../values/text.js';
import { ChunkBuffer } from './chunk-buffer.js';
import { ANSWERED } from './request-context.js';

const MAX_OPEN_REQUESTS = 1024;
const MAX_BUFFERED_BYTES = 32 * 2 ** 20;
/** Small bodies may use this much beyond that limit, so that large ones cannot crowd them out. */
const SMALL_BODY_RESERVE_BYTES = 8 * 2 ** 20;
const MAX_SMALL_BODY_BYTES = 64 * 2 ** 10;
/** When there is no room, a body that has been arriving for this long is refused to make some. */
const STALLED_UPLOAD_MS = 2000;

const DECODERS = new Map<string, () => Transform>([
  ['gzip', createUnzip],
  ['x-gzip', createUnzip],
  ['deflate', createUnzip],
  ['br', createBrotliDecompress],
]);

/** A body that is still arriving. */
interface Upload {
  since: number;
  refuse(refusal: Refusal): void;
}

/** Reads request bodies, and limits how many requests and bytes the process holds at once. */
@Injectable()
export class BodyReader {
  private requests = 0;
  private bytes = 0;
  /** Oldest first. */
  private readonly uploads = new Set<Upload>();
  private readonly limit: number;

  constructor(
    settings: Settings,
    private readonly clock: Clock,
  ) {
    this.limit = settings.maxBodyBytes;
  }

  /**
   * Gives the body, decompressed. Bytes count against the limit when they arrive, whatever
   * `Content-Length` says. They count until the handler is done, even if the sender has hung up.
   */
  read(request: IncomingMessage, response: ServerResponse): Promise<Buffer> {
    return new Promise((resolve, reject) => {
      const { 'content-length': length, 'content-encoding': coding } = request.headers;
      if (Number(length) > this.limit) throw this.tooLarge();
      if (request.destroyed) throw cutOff();
      if (!this.makeRoom(() => this.requests < MAX_OPEN_REQUESTS)) throw overloaded();
      const decoder = decoderFor(coding);
      const body: Readable = decoder ? request.pipe(decoder) : request;

      const chunks = new ChunkBuffer();
      let size = 0;
      let held = true;
      const release = (): void => {
        if (!held) return;
        held = false;
        this.requests--;
        this.bytes -= size;
      };
      const refuse = (refusal: Refusal): void => {
        if (!this.uploads.delete(upload)) return;
        body.off('data', onChunk);
        request.unpipe().resume();
        decoder?.destroy();
        chunks.clear();
        release();
        reject(refusal);
      };
      const onChunk = (chunk: Buffer): void => {
        chunks.add(chunk);
        size += chunk.length;
        this.bytes += chunk.length;
        const room =
          Math.max(MAX_BUFFERED_BYTES, 2 * this.limit) +
          (size <= MAX_SMALL_BODY_BYTES ? SMALL_BODY_RESERVE_BYTES : 0);
        if (size > this.limit) refuse(this.tooLarge());
        else if (!this.makeRoom(() => this.bytes <= room)) refuse(overloaded());
      };

      const upload = { since: this.clock.monotonic(), refuse };
      this.uploads.add(upload);
      this.requests++;
      response.on(ANSWERED, release).on('close', () => response.headersSent && release());
      request.on('close', () => request.readableEnded || refuse(cutOff()));
      decoder?.on('error', () => refuse(new Refusal('invalid_body', `the body is not ${coding}`)));
      body
        .on('data', onChunk)
        .on('end', () => this.uploads.delete(upload) && resolve(chunks.join()));
    });
  }

  /** Refuses stalled uploads until `fits`. They are unverified, so they must not keep others out. */
  private makeRoom(fits: () => boolean): boolean {
    while (!fits()) {
      const [oldest] = this.uploads;
      if (!oldest || this.clock.monotonic() - oldest.since < STALLED_UPLOAD_MS) return false;
      oldest.refuse(overloaded());
    }
    return true;
  }

  private tooLarge(): Refusal {
    return new Refusal('too_large', `the body is larger than MAX_BODY_BYTES (${this.limit})`);
  }
}

function cutOff(): Refusal {
  return new Refusal('invalid_body', 'the body was cut off');
}

function overloaded(): Refusal {
  return new Refusal('overloaded', 'too many requests are waiting; try again');
}

function decoderFor(coding: string | undefined): Transform | undefined {
  const name = coding?.trim().toLowerCase();
  if (!name || name === 'identity') return undefined;
  const decoder = DECODERS.get(name);
  if (decoder) return decoder();
  throw new Refusal(
    'invalid_body',
    `Content-Encoding ${excerpt(name, 30)} is not gzip, deflate or br`,
  );
}
