import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Readable, Transform } from 'node:stream';
import { createBrotliDecompress, createUnzip } from 'node:zlib';
import { Injectable } from '@nestjs/common';
import { Settings } from '../config/settings.js';
import { Refusal } from '../values/refusal.js';
import { excerpt } from '../values/text.js';

const MOST_REQUESTS = 1024;
const MOST_BYTES = 32 * 2 ** 20;
/** Past the bound in bytes, this much is kept for small bodies, so that large ones cannot crowd them out. */
const RESERVE = 8 * 2 ** 20;
const SMALL = 64 * 2 ** 10;

const DECODERS = new Map<string, () => Transform>([
  ['gzip', createUnzip],
  ['x-gzip', createUnzip],
  ['deflate', createUnzip],
  ['br', createBrotliDecompress],
]);

/** Reads request bodies, within one bound on the requests and bytes that the process holds. */
@Injectable()
export class Bodies {
  private requests = 0;
  private bytes = 0;
  private readonly limit: number;

  constructor(settings: Settings) {
    this.limit = settings.maxBodyBytes;
  }

  /**
   * Gives the body, after any `Content-Encoding`. Bytes count from when they come, not from
   * when they are announced, and until the answer has been sent.
   */
  read(request: IncomingMessage, response: ServerResponse): Promise<Buffer> {
    return new Promise((resolve, reject) => {
      const { 'content-length': length, 'content-encoding': coding } = request.headers;
      if (Number(length) > this.limit) throw this.tooLarge();
      if (this.requests >= MOST_REQUESTS) throw overloaded();
      const decoder = decoderFor(coding);

      let chunks: Buffer[] = [];
      let size = 0;
      const letGo = (): void => {
        this.bytes -= size;
        size = 0;
        chunks = [];
      };
      this.requests++;
      response.once('close', () => {
        this.requests--;
        if (!response.writableEnded) refuse(new Refusal('invalid_body', 'the body was cut off'));
        letGo();
      });

      const body: Readable = decoder ? request.pipe(decoder) : request;
      const refuse = (refusal: Refusal): void => {
        body.off('data', take);
        request.unpipe().resume();
        decoder?.destroy();
        letGo();
        reject(refusal);
      };
      const take = (chunk: Buffer): void => {
        size += chunk.length;
        this.bytes += chunk.length;
        const room = Math.max(MOST_BYTES, 2 * this.limit) + (size <= SMALL ? RESERVE : 0);
        if (size > this.limit) refuse(this.tooLarge());
        else if (this.bytes > room) refuse(overloaded());
        else chunks.push(chunk);
      };
      decoder?.on('error', () => refuse(new Refusal('invalid_body', `the body is not ${coding}`)));
      body.on('data', take).on('end', () => {
        resolve(chunks.length === 1 ? (chunks[0] as Buffer) : Buffer.concat(chunks));
        chunks = [];
      });
    });
  }

  private tooLarge(): Refusal {
    return new Refusal('too_large', `the body is larger than MAX_BODY_BYTES (${this.limit})`);
  }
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
