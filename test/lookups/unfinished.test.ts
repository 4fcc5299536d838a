import { expect, test } from 'vitest';
import { until } from '../support/client.ts';
import { SECRET } from '../support/environment.ts';
import { transaction } from '../support/providers/midtrans.ts';
import { mockMidtrans } from '../support/providers/mock-apis.ts';
import { useMock } from '../support/providers/mock-server.ts';
import { find, pass, placeOrder } from '../support/providers/shortcuts.ts';
import { useService } from '../support/service.ts';

const MINUTE = 60_000;
const DAY = 1440 * MINUTE;

const api = await useMock(mockMidtrans(SECRET));
const shop = useService({
  shop: { TYPE: 'envelope' },
  midtrans: { TYPE: 'midtrans', API_URL: api.url, CONFIRM: 'false', ORDER_PREFIX: 'toko-' },
});

test('a lost settlement is found, with or without a notification before it', async () => {
  await shop.play('midtrans', transaction('lost', 'pending'), transaction('done', 'settlement'));
  await placeOrder(shop, 'toko-silent', 89000, 'IDR');
  await placeOrder(shop, 'of-another-shop', 89000, 'IDR');
  api.transactions.put(transaction('lost', 'settlement'), transaction('silent', 'settlement'));

  await pass(shop, 8 * MINUTE);
  expect(api.calls).toEqual([]);
  await pass(shop, 3 * MINUTE);
  for (const order of ['toko-lost', 'toko-silent']) {
    expect(await find(shop, 'orders', order)).toMatchObject({ payment_status: 'paid' });
  }
  await pass(shop, DAY);
  const asked = api.calls.map(({ path }) => path.split('/')[2]);
  expect(asked.sort()).toEqual(['lost', 'silent', 'tx-lost']);
});

test('one that stays unfinished is looked up ever more rarely, and then no more', async () => {
  api.transactions.put(transaction('stuck', 'pending'));
  await shop.play('midtrans', transaction('stuck', 'pending'));
  const waits = [11, 11, 11, 120, 240, 1200, 3 * 1440, 5 * 1440, 30 * 1440, 400 * 1440];
  const callsSoFar = [1, 1, 2, 3, 4, 5, 6, 7, 8, 8];
  for (const [step, wait] of waits.entries()) {
    await pass(shop, wait * MINUTE);
    // `pass` can return just as the sweep queues a lookup, so wait for the call itself.
    await until(() =>
      expect(api.callsTo('tx-stuck'), `step ${step}`).toHaveLength(callsSoFar[step]),
    );
  }
});
