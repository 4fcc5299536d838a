import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { until } from '../support/client.ts';
import { useService } from '../support/service.ts';
import { invoicePaid, SHOP } from './support/load.ts';
import { webhook, Wire } from './support/wire.ts';

// Node's HTTP timers follow no clock but the real one, so these tests wait, side by side.
const service = useService(SHOP);
const signed = () => webhook(service.sign('shop', invoicePaid()));

test.concurrent(
  'a keep-alive socket is still open after 61 idle seconds',
  async () => {
    const wire = new Wire(service.url).write(signed());
    await until(() => expect(wire.statuses).toEqual([202]));
    await sleep(61_000);
    wire.write(signed());
    await until(() => expect(wire.statuses).toEqual([202, 202]));
  },
  100_000,
);

test.concurrent.for(['headers', 'body'])('%s sent a byte a second are cut off', async (part) => {
  const request = signed();
  let sent = part === 'body' ? request.indexOf('\r\n\r\n') + 4 : 1;
  const wire = new Wire(service.url).write(request.slice(0, sent));
  const drip = setInterval(() => wire.write(request[sent++]!), 1000);
  await wire.closed;
  clearInterval(drip);
  expect(wire.statuses).toEqual([408]);
});

test.concurrent('a client that says nothing is cut off', async () => {
  const wire = new Wire(service.url);
  await wire.closed;
  expect(wire.statuses).toEqual([408]);
});
