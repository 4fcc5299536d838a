import { expect, test, vi } from 'vitest';
import { EventLog } from '../../src/ingestion/event-log.ts';
import { until } from '../support/client.ts';
import { useService } from '../support/service.ts';
import { expectUnavailable, invoicePaid, SHOP } from './support/load.ts';
import { head, webhook, Wire } from './support/wire.ts';

const service = useService(SHOP);
const MiB = 2 ** 20;
const times = <Item>(count: number, make: (index: number) => Item) =>
  Array.from({ length: count }, (_, index) => make(index));
const signed = (more?: object) => webhook(service.sign('shop', invoicePaid(more)));
const accepts = () =>
  until(async () => expect((await service.send('shop', invoicePaid())).status).toBe(202));

/** Keeps events waiting before the log, as a slow commit would but for as long as the test needs. */
function holdCommits() {
  const log = service.server!.app.get(EventLog);
  const append = log.append.bind(log);
  let open: () => void;
  const opened = new Promise<void>((resolve) => (open = resolve));
  const spy = vi.spyOn(log, 'append').mockImplementation((it) => opened.then(() => append(it)));
  return {
    held: () => spy.mock.calls.length,
    release() {
      spy.mockRestore();
      open();
    },
  };
}

test('no more than 1,024 requests wait, whether or not their senders do', async () => {
  const commits = holdCommits();
  const wires = times(8, () => new Wire(service.url).write(...times(128, () => signed())));
  await until(() => expect(commits.held()).toBe(1024));
  expectUnavailable(await service.send('shop', invoicePaid()), 'overloaded');

  for (const { socket } of wires) socket.destroy();
  expect((await service.fetch('/health/ready')).status).toBe(200);
  expectUnavailable(await service.send('shop', invoicePaid()), 'overloaded');

  commits.release();
  await accepts();
  const answers = await Promise.all(times(40, () => service.send('shop', invoicePaid())));
  expect(new Set(answers.map(({ status }) => status))).toEqual(new Set([202]));
});

test('no more than 32 MiB wait, and large bodies leave room for small ones', async () => {
  const commits = holdCommits();
  const large = () => service.send('shop', { ...invoicePaid(), padding: 'x'.repeat(3.9 * MiB) });
  const waiting = times(8, large);
  await until(() => expect(commits.held()).toBe(8));

  expectUnavailable(await large(), 'overloaded');
  waiting.push(service.send('shop', invoicePaid()));
  await until(() => expect(commits.held()).toBe(9));

  commits.release();
  expect((await Promise.all(waiting)).map(({ status }) => status)).toEqual(times(9, () => 202));
});

test.each([
  ['requests', 1030, 10],
  ['bytes', 700, 60_000],
])('uploads that stall cannot use up the %s', async (_, count, size) => {
  const start = head('POST /webhooks/shop', { 'content-length': size + 1 }) + 'x'.repeat(size);
  const wires = times(count, () => new Wire(service.url).write(start));
  await until(() => expect(wires.flatMap(({ statuses }) => statuses)).toContain(503));

  service.clock.advance(3000);
  const answer = await service.send('shop', { ...invoicePaid(), padding: 'x'.repeat(60_000) });
  expect(answer.status).toBe(202);
  for (const { socket } of wires) socket.destroy();
});

test('a body that comes a byte at a time is put together right', async () => {
  const { headers, body } = service.sign('shop', invoicePaid({ note: 'abcdefg'.repeat(1000) }));
  const chunks = [...body.toString()].map((byte) => `1\r\n${byte}\r\n`).join('');
  const start = head('POST /webhooks/shop', { ...headers, 'transfer-encoding': 'chunked' });
  const wire = new Wire(service.url).write(start, chunks, '0\r\n\r\n');
  await until(() => expect(wire.statuses).toEqual([202]));
});

test('a flood of forgeries grows no table and no metric', async () => {
  const flood = async (round: number) => {
    const requests = times(300, (index) => {
      const { headers, body } = service.sign('shop', invoicePaid());
      const forged = webhook({ headers: { ...headers, 'x-webhook-signature': 'v1=00' }, body });
      return forged + forged.replace('/shop', `/made-up-${round}-${index}`);
    });
    const wire = new Wire(service.url).write(...requests);
    await until(() => expect(wire.statuses).toHaveLength(600));
    await service.get('/v1/rejections');
  };
  const sizes = async () => ({
    series: (await service.api('GET', '/metrics')).text.split('\n').length,
    rows: await service.sql(`SELECT (SELECT count(*) FROM tangguh.events) AS events,
      (SELECT count(*) FROM tangguh.receipts) AS receipts,
      (SELECT count(*) FROM tangguh.rejections) AS rejections,
      (SELECT count(DISTINCT (source, reason)) FROM tangguh.traffic) AS traffic_per_minute`),
  });

  await flood(1);
  const before = await sizes();
  await flood(2);
  expect(await sizes()).toEqual(before);
});

test('an event with more metadata keys than a transaction can resolve is kept, unprojected', async () => {
  const event = invoicePaid(Object.fromEntries(times(10_001, (index) => [`key_${index}`, index])));
  const { status, body } = await service.send('shop', event);
  expect([status, body.reason]).toEqual([202, 'quarantined']);
  expect(body.details).toContain('more than 10000 keys');
});
