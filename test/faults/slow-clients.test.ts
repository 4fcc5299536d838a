import type { Server } from 'node:http';
import type { Socket } from 'node:net';
import { beforeAll, expect, test } from 'vitest';
import { until } from '../support/client.ts';
import { useService } from '../support/service.ts';
import { invoicePaid, SHOP } from './support/load.ts';
import { webhook, Wire } from './support/wire.ts';

/** How long common load balancers keep an idle connection. */
const BALANCER_IDLE_TIMEOUT_MS = 60_000;
/** Node's HTTP timers follow only the real clock, so the tests divide the server's timeouts by this. */
const SPEED_UP = 25;

const service = useService(SHOP);
const signed = () => webhook(service.sign('shop', invoicePaid({ note: 'x'.repeat(1000) })));

let configured: { headersTimeout: number; requestTimeout: number };
let idle: Wire;
let idleOnServer: Socket;

beforeAll(async () => {
  const server: Server = service.server!.app.getHttpServer();
  server.once('connection', (socket) => (idleOnServer = socket));
  idle = new Wire(service.url).write(signed());
  await until(() => expect(idle.statuses).toEqual([202]));

  configured = { headersTimeout: server.headersTimeout, requestTimeout: server.requestTimeout };
  server.headersTimeout /= SPEED_UP;
  server.requestTimeout /= SPEED_UP;
});

test('a request has 10 s for its headers, and 30 s in all', () => {
  expect(configured).toEqual({ headersTimeout: 10_000, requestTimeout: 30_000 });
});

test.concurrent(
  'an idle keep-alive socket stays open longer than a balancer keeps it',
  async () => {
    // Once this later request has timed out, the server has checked the idle socket too.
    await new Wire(service.url).write(signed().slice(0, -1)).closed;

    // The only timer left that can close the socket is its own.
    expect(idleOnServer.timeout).toBeGreaterThan(BALANCER_IDLE_TIMEOUT_MS + 1000);
    idle.write(signed());
    await until(() => expect(idle.statuses).toEqual([202, 202]));
  },
);

test.concurrent.for(['headers', 'body'])(
  'a client that sends its %s a byte a second is cut off',
  async (part) => {
    const request = signed();
    let sent = part === 'body' ? request.indexOf('\r\n\r\n') + 4 : 1;
    const wire = new Wire(service.url).write(request.slice(0, sent));
    using _drip = setInterval(() => wire.write(request.charAt(sent++)), 1000 / SPEED_UP);
    await wire.closed;
    expect(wire.statuses).toEqual([408]);
  },
);

test.concurrent('a client that says nothing is cut off', async () => {
  const wire = new Wire(service.url);
  await wire.closed;
  expect(wire.statuses).toEqual([408]);
});
