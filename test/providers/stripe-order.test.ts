import Stripe from 'stripe';
import { expect, test } from 'vitest';
import { SECRET } from '../support/environment.ts';
import { permutations } from '../support/events.ts';
import { find } from '../support/providers/shortcuts.ts';
import { invoice, stripeEvent, subscriptionChange } from '../support/providers/stripe.ts';
import { useService } from '../support/service.ts';

const shop = useService({ stripe: { TYPE: 'stripe' } });

/** Stripe's own SDK signs these requests. */
async function play(...events: object[]) {
  for (const event of events) {
    const body = JSON.stringify(event, null, 2);
    const signature = Stripe.webhooks.generateTestHeaderString({ payload: body, secret: SECRET });
    const answer = await shop.post('stripe', { body, headers: { 'stripe-signature': signature } });
    expect(answer).toMatchObject({ status: 200, body: { reason: 'queued' } });
    await shop.settled();
  }
}

test.each(permutations(['draft', 'open', 'paid']))(
  '%s, %s and %s in one second is paid',
  async (...statuses) => {
    const id = statuses.join('-');
    await play(...statuses.map((status) => stripeEvent('invoice.updated', invoice(id, status))));
    expect(await find(shop, 'invoices', 'stripe', id)).toMatchObject({
      status: 'paid',
      ambiguous: false,
    });
  },
);

test.each([
  ['trialing', { status: 'active', ambiguous: false }],
  ['active', { ambiguous: true }],
])('%s to past_due to active in one second is %j', async (first, state) => {
  for (const reversed of [false, true]) {
    const id = `${first}-${reversed}`;
    const events = [
      subscriptionChange(id, first, 'past_due'),
      subscriptionChange(id, 'past_due', 'active'),
    ];
    await play(...(reversed ? events.reverse() : events));
    expect(await find(shop, 'subscriptions', 'stripe', id)).toMatchObject(state);
  }
});

test('a deletion outranks an earlier update, and a later reopening a payment', async () => {
  await play(
    stripeEvent('invoice.deleted', invoice('gone', 'draft'), 10),
    stripeEvent('invoice.updated', invoice('gone', 'draft')),
    stripeEvent('invoice.updated', invoice('reopened', 'open'), 86_400),
    stripeEvent('invoice.paid', invoice('reopened', 'paid')),
  );
  expect(await find(shop, 'invoices', 'stripe', 'gone')).toMatchObject({ status: 'deleted' });
  expect(await find(shop, 'invoices', 'stripe', 'reopened')).toMatchObject({
    status: 'open',
    amount_paid: '0.00',
  });
});

test('invoice.paid and invoice.payment_succeeded are one change', async () => {
  const paid = invoice('told-twice', 'paid');
  await play(stripeEvent('invoice.paid', paid), stripeEvent('invoice.payment_succeeded', paid, 1));
  expect(await find(shop, 'invoices', 'stripe', 'told-twice')).toMatchObject({
    status: 'paid',
    revision: 1,
  });
});
