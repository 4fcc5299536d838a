import { afterEach, expect, test } from 'vitest';
import { until } from '../support/client.ts';
import { command } from '../support/commands.ts';
import { mockPaddle, mockStripe, mockXendit } from '../support/providers/mock-apis.ts';
import { useMock } from '../support/providers/mock-server.ts';
import { paddleTransaction } from '../support/providers/paddle.ts';
import { becomes, outcomeOf, sourceReport } from '../support/providers/shortcuts.ts';
import { stripePayment, subscription, thinEvent } from '../support/providers/stripe.ts';
import { xenditInvoice } from '../support/providers/xendit.ts';
import { useService } from '../support/service.ts';

const stripe = await useMock(mockStripe('rk_1'));
const paddle = await useMock(mockPaddle('pdl_1'));
const xendit = await useMock(mockXendit('xnd_1'));
const apis = { stripe, paddle, xendit };
const shop = useService({
  stripe: { TYPE: 'stripe', API_URL: stripe.url, API_KEY: 'rk_1' },
  paddle: { TYPE: 'paddle', API_URL: paddle.url, API_KEY: 'pdl_1' },
  xendit: { TYPE: 'xendit', API_URL: xendit.url, API_KEY: 'xnd_1' },
});
afterEach(() => Object.values(apis).forEach((api) => api.recover()));

const many = <Item>(count: number, make: (n: number) => Item) =>
  Array.from({ length: count }, (_, n) => make(n));
const minute = (n: number) => new Date(Date.UTC(2026, 2, 1, 0, n)).toISOString();
stripe.objects.put(...many(201, (n) => subscription(`s${n}`, 'active')));
paddle.transactions.put(...many(31, (n) => paddleTransaction(`p${n}`, 'completed')));
xendit.invoices.put(...many(101, (n) => xenditInvoice(`x${n}`, 'PAID', { created: minute(n) })));

const REPEATED = expect.stringContaining('gives the same page again');
const start = (source: string) => shop.api('POST', `/v1/sources/${source}/backfill`);
const reaches = (source: string, progress: object) =>
  until(async () => expect((await sourceReport(shop, source)).backfill).toMatchObject(progress));

async function expectFailureThenAll(source: keyof typeof apis, before: number, all: number) {
  await start(source);
  await reaches(source, { status: 'failing', found: before, last_error: REPEATED });
  apis[source].recover();
  await start(source);
  await reaches(source, { status: 'done', found: all });
}

test.each([
  ['stripe', 100, 201],
  ['paddle', 30, 31],
  ['xendit', 100, 101],
] as const)('a backfill fails while %s ignores the cursor', async (source, before, all) => {
  apis[source].misbehave('ignore_cursor', '');
  await expectFailureThenAll(source, before, all);
});

test('a backfill fails when a list starts over', async () => {
  stripe.trouble = ({ query }) =>
    query.get('starting_after') === 's1' ? 'ignore_cursor' : undefined;
  await expectFailureThenAll('stripe', 200, 201);
});

test("a backfill fails when Xendit's list moves towards newer invoices", async () => {
  // The answer is then the invoices before the cursor, as the first page has them.
  xendit.trouble = ({ query }) => {
    if (!query.has('last_invoice_id')) return undefined;
    query.set('limit', '99');
    return 'ignore_cursor';
  };
  await expectFailureThenAll('xendit', 100, 101);
});

test('the command reads the invoices that Xendit created since a time', async () => {
  const { code, stdout } = await command(shop, 'backfill', 'xendit', '--since', minute(98));
  expect([code, stdout]).toEqual([0, expect.stringContaining('Done: 3 objects read.')]);
});

test("a list of one payment's parts that repeats fails its lookup", async () => {
  const { intent, refund } = stripePayment('many');
  stripe.objects.put(intent('succeeded'), ...many(101, (n) => refund(`r${n}`, 10)));
  stripe.misbehave('ignore_cursor', '/v1/refunds');
  const event = thinEvent('v1.payment_intent.succeeded', intent('succeeded'));
  await outcomeOf(shop, 'stripe', event);
  await becomes(shop, `events/stripe/${event.id}`, { status: 'pending', details: REPEATED });
  stripe.recover();
  await becomes(shop, 'orders/many', { amount_refunded: '10.10' });
});
