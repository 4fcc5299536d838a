import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { AS_ADMIN } from './api.ts';
import type { Random } from './random.ts';
import { signatureOf } from './wire-format.ts';

/** Receivers are told to refuse a signature whose time is further from theirs. */
const TOLERANCE_SECONDS = 300;

export interface Message {
  event_id: string;
  event_type: string;
  idempotency_key: string;
  resource: Record<string, unknown>;
}

/** An endpoint that fails a share of its requests: it refuses, hangs up or never answers. */
export class Receiver {
  /** The messages that it has taken, by event id. */
  readonly taken = new Map<string, Message>();
  requests = 0;
  badSignatures = 0;
  /** How long it works on a message before it answers. */
  delayMs = 0;
  /** Is told of each message that it takes, also if it has taken that one before. */
  onTake?: (eventId: string) => void;
  private secret = '';
  private readonly flakiness: number;
  private readonly random: Random;

  constructor(flakiness: number, random: Random) {
    this.flakiness = flakiness;
    this.random = random;
  }

  async subscribe(service: string): Promise<void> {
    const server = createServer((request, response) => {
      this.receive(request, response).catch(() => response.destroy());
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
    const answer = await fetch(`${service}/v1/endpoints`, {
      method: 'POST',
      headers: AS_ADMIN,
      body: JSON.stringify({ url, max_concurrency: 64 }),
    });
    if (!answer.ok) throw new Error(`no endpoint was made: ${await answer.text()}`);
    this.secret = ((await answer.json()) as { secret: string }).secret;
  }

  private async receive(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const body = await text(request);
    const { 'x-webhook-timestamp': timestamp, 'x-webhook-signature': signature } = request.headers;
    this.requests++;
    const isRecent = Math.abs(Date.now() / 1000 - Number(timestamp)) <= TOLERANCE_SECONDS;
    if (!isRecent || signature !== signatureOf(this.secret, String(timestamp), body)) {
      this.badSignatures++;
    }

    if (!this.random.chance(this.flakiness)) {
      const { event_id, event_type, idempotency_key, resource } = JSON.parse(body) as Message;
      // A huge order has a megabyte of it in each message.
      resource.metadata = null;
      this.taken.set(event_id, { event_id, event_type, idempotency_key, resource });
      this.onTake?.(event_id);
      if (this.delayMs > 0) await sleep(this.delayMs);
      response.end();
    } else if (this.random.chance(0.8)) {
      response.writeHead(this.random.pick([429, 500, 503])).end();
    } else if (this.random.chance(0.9)) {
      response.destroy();
    }
  }
}
