import { expect, test } from 'vitest';
import { drained, subscribe } from '../delivery/receiver.ts';
import { until } from '../support/client.ts';
import { rebuild } from '../support/commands.ts';
import { tablesWith } from '../support/erasure.ts';
import { mockStripe } from '../support/providers/mock-apis.ts';
import { useMock } from '../support/providers/mock-server.ts';
import { atRest, becomes, find, pass, sourceReport } from '../support/providers/shortcuts.ts';
import {
  stripeEvent,
  stripePayment,
  subscription,
  thinEvent,
} from '../support/providers/stripe.ts';
import { useService } from '../support/service.ts';

const api = await useMock(mockStripe('rk_1'));
const shop = useService({ stripe: { TYPE: 'stripe', API_URL: api.url, API_KEY: 'rk_1' } });
api.now = () => shop.clock.now();

const metadata = { email: 'siti@example.com' };
const held = (id: string, status: string) => subscription(id, status, { customer: id, metadata });
const told = (id: string, status: string) =>
  stripeEvent('customer.subscription.updated', held(id, status));
const metadataOf = async (id: string) => (await find(shop, 'subscriptions', 'stripe', id)).metadata;

/** Erases a customer whose subscription Stripe still holds. */
async function erase(id: string, status: string) {
  api.objects.put(held(id, status));
  expect(await metadataOf(id)).toEqual(metadata);
  await shop.api('POST', '/v1/erasures', { customer_id: id });
}

test('an erased resource is not fetched again for being unfinished', async () => {
  await shop.play('stripe', told('late', 'past_due'), told('other', 'past_due'));
  await erase('late', 'past_due');
  await pass(shop, 11 * 60_000);
  expect(api.callsTo('/subscriptions/other')).toHaveLength(1);
  expect(await metadataOf('late')).toEqual({});
});

test('erasing an ambiguous resource prompts no lookup', async () => {
  await shop.play('stripe', told('tie', 'active'), told('tie', 'paused'));
  await pass(shop, 5000);
  expect(await find(shop, 'subscriptions', 'stripe', 'tie')).toMatchObject({ ambiguous: true });
  await erase('tie', 'active');
  await pass(shop, 5000);
  expect(await metadataOf('tie')).toEqual({});
});

test('a backfill leaves erased resources out', async () => {
  await shop.play('stripe', told('gone', 'active'));
  await erase('gone', 'active');
  api.objects.put(held('yearly', 'active'));
  await shop.api('POST', '/v1/sources/stripe/backfill');
  await until(async () =>
    expect((await sourceReport(shop, 'stripe')).backfill).toMatchObject({ status: 'done' }),
  );
  await atRest(shop);
  expect([await metadataOf('gone'), await metadataOf('yearly')]).toEqual([{}, metadata]);
});

/** A customer's payment. Tangguh knows it as processing, and Stripe as succeeded. */
async function paymentOf(name: string) {
  const payment = stripePayment(name);
  const secret = `${name}@example.com`;
  const own = { customer: name, metadata: { order_id: name, secret } };
  const paid = payment.intent('succeeded', own);
  api.objects.put(paid);
  await shop.play(
    'stripe',
    stripeEvent('payment_intent.processing', payment.intent('processing', own)),
  );
  return { ...payment, secret, paid, own, path: `payments/stripe/${payment.id}` };
}

const eraseCustomer = async (customer_id: string) =>
  expect((await shop.api('POST', '/v1/erasures', { customer_id })).status).toBe(200);
const called = (text: string) => until(() => expect(api.callsTo(text)).not.toEqual([]));
const PAID = { status: 'succeeded', amount: '90.00', metadata: {} };

test.each([
  { trouble: 'fail', state: 'queued' },
  { trouble: 'hang', state: 'under way' },
] as const)('the answer to a lookup that was $state counts, with no text', async ({ trouble }) => {
  const { id, secret, path } = await paymentOf(trouble);
  const receiver = await subscribe(shop, { event_types: ['*', 'raw.*'] });
  api.misbehave(trouble, id);
  await shop.api('POST', `/v1/${path}/reconcile`);
  await called(id);
  await eraseCustomer(trouble);
  api.recover();
  await pass(shop, 10_000);

  await becomes(shop, path, PAID);
  await drained(shop, receiver);
  expect(receiver.types).toEqual(expect.arrayContaining(['order.paid', 'payment.succeeded']));
  expect(receiver.requests.filter(({ text }) => text.includes(secret))).toEqual([]);
  expect(await tablesWith(shop, secret)).toEqual([]);
  expect(await rebuild(shop)).toEqual([]);
});

test('so does the answer to a lookup that a waiting event queues afterwards', async () => {
  const { secret, path, paid } = await paymentOf('waits');
  await shop.sql(`ALTER TABLE tangguh.lookups ADD CONSTRAINT broken CHECK (id <> 'pi_waits')`);
  const thin = thinEvent('v1.payment_intent.succeeded', paid);
  await shop.send('stripe', thin);
  await eraseCustomer('waits');
  await shop.sql('ALTER TABLE tangguh.lookups DROP CONSTRAINT broken');
  // If the event has failed by now, this puts it back.
  await shop.send('stripe', thin);
  await pass(shop, 2000);
  await becomes(shop, path, PAID);
  expect(await tablesWith(shop, secret)).toEqual([]);
});

test("an answer that shows a payment to be the customer's is erased, and a stranger's is kept", async () => {
  const intents = ['unknown', 'stranger'].map((name) =>
    stripePayment(name).intent('succeeded', { customer: name, metadata: { note: `of-${name}` } }),
  );
  api.objects.put(...intents);
  api.misbehave('hang', '/payment_intents/');
  await shop.play('stripe', ...intents.map((one) => thinEvent('v1.payment_intent.succeeded', one)));
  await called('pi_unknown');
  await called('pi_stranger');
  await eraseCustomer('unknown');
  api.recover();

  await becomes(shop, 'payments/stripe/pi_unknown', PAID);
  await becomes(shop, 'payments/stripe/pi_stranger', { metadata: { note: 'of-stranger' } });
  expect(await tablesWith(shop, 'of-unknown')).toEqual([]);
});

test('a backfill page that was under way brings nothing back', async () => {
  const note = { metadata: { note: 'of-paged' } };
  api.objects.put(subscription('paged', 'active', { customer: 'paged', ...note }));
  api.calls.length = 0;
  api.misbehave('hang', '/subscriptions?');
  await shop.api('POST', '/v1/sources/stripe/backfill');
  await called('/subscriptions?');
  await eraseCustomer('paged');
  api.recover();
  await becomes(shop, 'subscriptions/stripe/paged', { status: 'active' });
  await atRest(shop);
  expect(await tablesWith(shop, 'of-paged')).toEqual([]);
});

test('a missed webhook is erased if it is older than the erasure, and kept if it is newer', async () => {
  const missed = (name: string, seconds: number) => {
    const own = { customer: 'missed', metadata: { note: `of-${name}` } };
    const created = shop.clock.seconds() + seconds;
    const intent = stripePayment(name).intent('succeeded', own);
    return stripeEvent('payment_intent.succeeded', intent, 0, { created });
  };
  const receiver = await subscribe(shop, { event_types: ['raw.*'] });
  await eraseCustomer('missed');
  api.objects.put(missed('older', -10), missed('newer', 10));
  await pass(shop, 6 * 60_000);

  await becomes(shop, 'payments/stripe/pi_older', PAID);
  await becomes(shop, 'payments/stripe/pi_newer', { metadata: { note: 'of-newer' } });
  expect(await tablesWith(shop, 'of-older')).toEqual([]);
  await drained(shop, receiver);
  expect(receiver.requests).toMatchObject([{ text: expect.stringContaining('of-newer') }]);
});

test('a missed webhook that cannot be read has no date, and is erased if it may be older', async () => {
  const unreadable = (name: string, customer: string) => {
    const own = { customer, currency: 'not a currency', metadata: { note: `of-${name}` } };
    const intent = stripePayment(name).intent('succeeded', own);
    return stripeEvent('payment_intent.succeeded', intent, 0, { created: shop.clock.seconds() });
  };
  const sweep = async (...events: { id: string }[]) => {
    api.objects.put(...events);
    await pass(shop, 6 * 60_000);
    for (const { id } of events)
      await becomes(shop, `events/stripe/${id}`, { status: 'quarantined' });
  };
  const missed = [unreadable('undated', 'undated'), unreadable('neighbor', 'neighbor')];
  await eraseCustomer('undated');
  await sweep(...missed);
  expect(await tablesWith(shop, 'of-undated')).toEqual([]);
  expect(await tablesWith(shop, 'of-neighbor')).toEqual(['events']);

  await sweep(unreadable('afterwards', 'undated'));
  expect(await tablesWith(shop, 'of-afterwards')).toEqual(['events']);
});

test('a new webhook, and the answer to its lookup, are stored like any other', async () => {
  const { secret, path, paid } = await paymentOf('returns');
  await eraseCustomer('returns');
  await shop.play('stripe', thinEvent('v1.payment_intent.succeeded', paid));
  await becomes(shop, path, { status: 'succeeded', metadata: { secret } });
});

test("an erased answer does not clear a new webhook's metadata", async () => {
  const { id, path, intent } = await paymentOf('both');
  api.misbehave('hang', id);
  await shop.api('POST', `/v1/${path}/reconcile`);
  await called(id);
  await eraseCustomer('both');
  const later = intent('processing', { metadata: { note: 'new' } });
  await shop.play('stripe', stripeEvent('payment_intent.processing', later, 1));
  api.recover();
  expect((await becomes(shop, path, { status: 'succeeded' })).metadata).toEqual({ note: 'new' });
});
