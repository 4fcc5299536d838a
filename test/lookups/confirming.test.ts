import { afterEach, expect, test } from 'vitest';
import { until } from '../support/client.ts';
import { SECRET } from '../support/environment.ts';
import { transaction } from '../support/providers/midtrans.ts';
import { mockMidtrans } from '../support/providers/mock-apis.ts';
import { useMock } from '../support/providers/mock-server.ts';
import { atRest, becomes, find, pass, sourceReport } from '../support/providers/shortcuts.ts';
import { useService } from '../support/service.ts';

const api = await useMock(mockMidtrans(SECRET));
const other = await useMock(mockMidtrans(SECRET));
const shop = useService({
  midtrans: { TYPE: 'midtrans', API_URL: api.url },
  other: { TYPE: 'midtrans', API_URL: other.url },
});
afterEach(() => api.recover());

const LOOKED_UP = { status: 'ignored', reason: 'looked_up', details: null };
const PAID = { payment_status: 'paid' };
const waiting = (cause: string) => ({
  status: 'pending',
  reason: 'awaiting_lookup',
  details: expect.stringContaining(cause),
});

/** Puts a transaction in the mock API and sends its webhook. Returns the path of the event. */
async function notify(order: string, status = 'settlement', held = status) {
  if (held) api.transactions.put(transaction(order, held));
  const answer = await shop.send('midtrans', transaction(order, status));
  expect(answer.status).toBe(200);
  return `events/midtrans/${answer.body.event_id}`;
}

test('a notification prompts a lookup, whose answer is logged and projected', async () => {
  await becomes(shop, await notify('first'), LOOKED_UP);
  const { last_event_id } = await becomes(shop, 'orders/first', PAID);
  const answer = `/v1/events/midtrans/${last_event_id}`;
  expect(await shop.get(answer)).toMatchObject({ origin: 'lookup', status: 'applied' });
  expect((await shop.api('GET', `${answer}/raw`)).text).toMatch(/^(?!.*signature_key).*tx-first/);
});

test('a duplicate prompts another lookup', async () => {
  const event = await notify('again', 'settlement', 'pending');
  await becomes(shop, event, LOOKED_UP);
  await becomes(shop, 'orders/again', { payment_status: 'pending' });
  expect(await notify('again')).toBe(event);
  await becomes(shop, 'orders/again', PAID);
});

test('an answer does not settle a notification that came after it was asked for', async () => {
  api.misbehave('hang', 'tx-late');
  await notify('late', 'pending');
  await until(() => expect(api.callsTo('tx-late')).toHaveLength(1));
  api.misbehave('fail', 'tx-late');
  const second = await notify('late');
  await becomes(shop, second, waiting('500'));

  api.release();
  await becomes(shop, 'orders/late', { payment_status: 'pending' });
  await atRest(shop);
  await becomes(shop, second, waiting('500'));
  api.recover();
  await pass(shop, 15_000);
  await becomes(shop, second, LOOKED_UP);
  await becomes(shop, 'orders/late', PAID);
});

test.each([
  ['fail', 'Midtrans answered 500'],
  ['garbage', 'not valid JSON'],
  ['redirect', 'HTTP 302; redirects are not followed'],
  ['endless', 'larger than 32 MiB'],
] as const)('a lookup that meets %s shows it, and is tried again', async (trouble, cause) => {
  api.misbehave(trouble, `tx-${trouble}`);
  const event = await notify(trouble);
  await becomes(shop, event, waiting(cause));
  expect(await find(shop, 'orders', trouble)).toBeUndefined();
  expect((await shop.get('/v1/stats')).backlogs.lookups.size).toBe(1);
  expect((await shop.api('GET', '/metrics')).text).toMatch(
    /^webhook_lookups_total\{source="midtrans",outcome="failed"\} [1-9]/m,
  );

  api.recover();
  await pass(shop, 15_000);
  await becomes(shop, event, LOOKED_UP);
  await becomes(shop, `orders/${trouble}`, PAID);
  expect((await shop.get('/v1/stats')).backlogs.lookups).toEqual({ size: 0, age_seconds: 0 });
  expect(api.callsTo('/moved')).toEqual([]);
});

test('a provider that hangs delays no answer and no other source', async () => {
  api.misbehave('hang', 'tx-hang');
  const orders = Array.from({ length: 20 }, (_, n) => `hang-${n}`);
  const events = await Promise.all(orders.map((order) => notify(order)));
  await until(() => expect(api.callsTo('tx-hang')).toHaveLength(16));

  other.transactions.put(transaction('elsewhere', 'settlement'));
  await shop.send('other', transaction('elsewhere', 'settlement'));
  await becomes(shop, 'orders/elsewhere', PAID);
  expect(await sourceReport(shop, 'midtrans')).toMatchObject({ lookups_waiting: 20 });

  shop.clock.advance(10_000);
  await until(() => expect(JSON.stringify(shop.logs)).toContain('no answer within 10 s'));
  api.recover();
  await pass(shop, 15_000);
  for (const event of events) await becomes(shop, event, LOOKED_UP);
});

test("Retry-After pauses all of a source's lookups for that long", async () => {
  api.misbehave('throttle', 'tx-busy', 1);
  const first = await notify('busy-1');
  await becomes(shop, first, waiting('HTTP 429'));
  await notify('busy-2');
  await shop.settled();
  shop.clock.advance(60_000);

  other.transactions.put(transaction('not-busy', 'settlement'));
  await shop.send('other', transaction('not-busy', 'settlement'));
  await becomes(shop, 'orders/not-busy', PAID);
  expect(api.callsTo('tx-busy')).toHaveLength(1);

  shop.clock.advance(60_000);
  await becomes(shop, 'orders/busy-1', PAID);
  await becomes(shop, 'orders/busy-2', PAID);
});

test('what a provider does not know is asked for again, and at last quarantined', async () => {
  const [lagging, unknown] = [
    await notify('lags', 'settlement', ''),
    await notify('fake', 'settlement', ''),
  ];
  await becomes(shop, lagging, waiting('knows no payment tx-lags'));
  api.transactions.put(transaction('lags', 'settlement'));
  await pass(shop, 15_000);
  await becomes(shop, 'orders/lags', PAID);
  await becomes(shop, unknown, waiting('knows no payment tx-fake'));

  await pass(shop, 30 * 60_000);
  await becomes(shop, unknown, { status: 'quarantined', reason: 'not_found' });
  expect(await find(shop, 'orders', 'fake')).toBeUndefined();
  api.transactions.put(transaction('fake', 'settlement'));
  expect((await shop.api('POST', `/v1/${unknown}/replay`)).status).toBeLessThan(300);
  await becomes(shop, 'orders/fake', PAID);
});

test('a wrong key is named, never shown, and nothing is lost while it is wrong', async () => {
  await atRest(shop);
  await shop.restart({ SOURCES__MIDTRANS__API_KEY: 'a-wrong-key' });
  const event = await notify('key');
  await becomes(shop, event, waiting('401'));
  expect(JSON.stringify(shop.logs)).not.toMatch(new RegExp(`a-wrong-key|${btoa('a-wrong-key:')}`));
  await shop.restart({ SOURCES__MIDTRANS__API_KEY: '' });
  await pass(shop, 15_000);
  await becomes(shop, 'orders/key', PAID);
});

test('a lookup that a shutdown cuts short is done at the next start', async () => {
  api.misbehave('hang', 'tx-cut', 1);
  const event = await notify('cut');
  await until(() => expect(api.callsTo('tx-cut')).toHaveLength(1));
  await shop.restart();
  await becomes(shop, event, LOOKED_UP);
  expect(shop.logs.filter(({ id }) => id === 'tx-cut')).toEqual([]);
});
