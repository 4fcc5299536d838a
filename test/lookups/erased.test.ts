import { expect, test } from 'vitest';
import { until } from '../support/client.ts';
import { mockStripe } from '../support/providers/mock-apis.ts';
import { useMock } from '../support/providers/mock-server.ts';
import { atRest, find, pass, sourceReport } from '../support/providers/shortcuts.ts';
import { stripeEvent, subscription } from '../support/providers/stripe.ts';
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
