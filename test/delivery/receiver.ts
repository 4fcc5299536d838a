import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect, onTestFinished } from 'vitest';
import { type Client, until } from '../support/client.ts';

export interface Received {
  path: string;
  headers: Record<string, string>;
  text: string;
  body: ReturnType<typeof JSON.parse>;
  response: ServerResponse;
}

/** A status, or `'hang'` to leave the answer to the test. */
type Reply = number | 'hang' | void;

/** An application's server on loopback, for one test. */
export class Receiver {
  readonly requests: Received[] = [];
  url = '';
  /** Set by `subscribe`. */
  id = '';
  secret = '';

  constructor(public reply: Reply | ((request: Received) => Reply) = 200) {}

  async listen(): Promise<this> {
    const server = createServer(async (request, response) => {
      const text = Buffer.concat(await request.toArray()).toString();
      const headers = request.headers as Record<string, string>;
      const received = { path: request.url!, headers, text, body: JSON.parse(text), response };
      this.requests.push(received);
      const reply = typeof this.reply === 'function' ? this.reply(received) : this.reply;
      if (typeof reply === 'number') response.writeHead(reply).end();
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    this.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/hook`;
    onTestFinished(() => void server.close().closeAllConnections());
    return this;
  }

  get types(): string[] {
    return this.requests.map(({ body }) => body.event_type).sort();
  }

  /** Waits until exactly `count` requests have come. */
  async got(count: number): Promise<Received[]> {
    await until(() => expect(this.requests.length).toBeGreaterThanOrEqual(count));
    expect(this.requests).toHaveLength(count);
    return this.requests;
  }
}

/** Creates an endpoint that is deleted when the test ends. */
export async function createEndpoint(service: Client, options: object) {
  const { status, body, text } = await service.api('POST', '/v1/endpoints', options);
  expect(status, text).toBe(201);
  onTestFinished(async () => void (await service.api('DELETE', `/v1/endpoints/${body.id}`)));
  return body;
}

/** A receiver with an endpoint that points at it. */
export async function subscribe(service: Client, options = {}, reply: Receiver['reply'] = 200) {
  const receiver = await new Receiver(reply).listen();
  const { id, secret } = await createEndpoint(service, { url: receiver.url, ...options });
  return Object.assign(receiver, { id, secret });
}

export async function publish(service: Client, type = 'parcel.sent', resource: object = {}) {
  const { status, body } = await service.api('POST', '/v1/messages', {
    event_type: type,
    resource,
  });
  expect(status).toBe(202);
  return body.event_id as string;
}

export async function deliveriesOf(service: Client, { id }: { id: string }, more = '') {
  return (await service.get(`/v1/deliveries?limit=200&endpoint_id=${id}${more}`)).data;
}

/** Waits until the newest delivery of an endpoint is as `expected`, and gives it with its attempts. */
export function newestDelivery(service: Client, endpoint: { id: string }, expected: object) {
  return until(async () => {
    const [newest] = await deliveriesOf(service, endpoint);
    expect(newest).toMatchObject(expected);
    return service.get(`/v1/deliveries/${newest.id}`);
  });
}

/** Waits until no delivery of an endpoint is pending. */
export async function drained(service: Client, endpoint: { id: string }): Promise<void> {
  await service.settled();
  await until(async () =>
    expect(await deliveriesOf(service, endpoint, '&status=pending')).toEqual([]),
  );
}

/** Publishes `count` messages in one statement. */
export const PUBLISH_MANY = `SELECT count(tangguh.publish($1, json_build_object('id', n)))
  FROM generate_series(1, $2) n`;
