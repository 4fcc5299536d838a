// An upgrade reads old events with today's code, but it is no replay: changed settings alter nothing.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { rebuild } from '../support/commands.ts';
import { describeOnServer } from '../support/database.ts';
import { expectSameFromNothing } from '../support/from-nothing.ts';
import { queryOnce } from '../support/postgres.ts';
import { Service } from '../support/service.ts';
import { readRecording } from './fixture.ts';
import { asIgnored, moveToOrder, pruneBodies } from './format-1-rows.ts';
import { newMessages, restore, settingsOf, SUBSCRIBE_TO_ALL, upgraded } from './released-data.ts';

const recording = readRecording('format-1', 'server');

const EDITS = `${SUBSCRIBE_TO_ALL};
  ${moveToOrder('confirmed', 'test-confirmed')}
  ${asIgnored('inv-1')}
  ${asIgnored('pay-1')} UPDATE tangguh.resources SET payment_status = 'unpaid', amount_paid = 0, attention = '{}'
    WHERE id = 'INV/2026/03 #1';
  ${asIgnored('in_1')} ${asIgnored('pi_disputed')} INSERT INTO tangguh.erased_resources VALUES ('pi_disputed', 'payment', 'stripe');
  ${pruneBodies(`source IN ('paddle', 'shopify') OR type IN ('partial_refund', 'refund')`)}
  UPDATE tangguh.outcomes SET facts = replace(facts, '"partial_refund"', '"partial_chargeback"') WHERE source = 'midtrans';
  UPDATE tangguh.outcomes SET status = 'failed', reason = 'processing_error' WHERE resource_id = 'pay-2';
  DELETE FROM tangguh.resources WHERE id = 'pay-2';`;

const CHANGED_SETTINGS = {
  SOURCES__STRIPE__MODE: 'test',
  SOURCES__STRIPE__ORDER_PREFIX: 'sandbox/',
  SOURCES__MIDTRANS__CONFIRM: 'true',
  SOURCES__MIDTRANS__CURRENCY: 'USD',
  SOURCES__MIDTRANS__ORDER_ID_PATTERN: '^(ba)',
  SOURCES__DEMO__VERSIONS: '2025-08-01,2099-01-01',
};

describeOnServer('after settings have changed', () => {
  const service = new Service();
  const movementsOf = async (order: string) =>
    (
      await service.sql(
        `SELECT concat_ws(' ', type, amount, currency, mode) AS line FROM tangguh.movements
         WHERE order_id = $1 ORDER BY occurred_at, id`,
        [order],
      )
    ).map(({ line }) => line);

  beforeAll(async () => {
    const database = await restore('format-1', 'server');
    await queryOnce(database.DATABASE_URL!, EDITS);
    const withoutXendit = Object.entries(settingsOf(recording)).filter(
      ([name]) => !name.includes('XENDIT'),
    );
    service.clock.set(recording.stoppedAt);
    await service.start({ ...Object.fromEntries(withoutXendit), ...CHANGED_SETTINGS, ...database });
    await upgraded(service);
  });
  afterAll(() => service.stop());

  test('a payment keeps its order and its stated mode', async () => {
    expect(await movementsOf('refunded')).toEqual([
      'payment 90.00 USD live',
      'refund -20.00 USD live',
    ]);
    expect((await service.api('GET', '/v1/orders/sandbox%2Frefunded')).status).toBe(404);
  });

  test('a notification keeps its order and currency, and is not looked up', async () => {
    expect(await service.get('/v1/payments/midtrans/tx-bank')).toMatchObject({
      order_id: 'bank',
      currency: 'IDR',
    });
    expect(await service.sql(`SELECT FROM tangguh.lookups WHERE id = 'tx-bank'`)).toEqual([]);
  });

  test('what a source took while it had a test prefix stays test money', async () => {
    expect(await movementsOf('test-confirmed')).toEqual(['payment 89000.00 IDR test']);
  });

  test('the events of a removed source give their movements', async () => {
    expect(await movementsOf('qris')).toEqual([
      'payment 89000.00 IDR live',
      'refund -9000.00 IDR live',
    ]);
  });

  test('pruned events give their chargebacks and refunds', async () => {
    expect(await movementsOf('bank')).toContain('chargeback -9000.00 IDR live');
    expect((await movementsOf('app')).sort()).toEqual([
      'chargeback -40.00 EUR live',
      'chargeback_reversal 40.00 EUR live',
      'payment 45.00 EUR live',
      'refund -5.00 EUR live',
    ]);
    expect(await movementsOf('5001')).toEqual([
      'payment 120.00 CAD live',
      'refund -20.00 CAD live',
    ]);
  });

  test('an event that was ignored makes its resource, and can cover an old order', async () => {
    expect(await service.get('/v1/invoices/signed/inv-1')).toMatchObject({ status: 'paid' });
    expect(await service.get('/v1/invoices/stripe/in_1')).toMatchObject({ mode: 'live' });
    expect(
      await service.sql(
        `SELECT fulfillable, covered_before_upgrade FROM tangguh.resources WHERE id ^@ 'INV/'`,
      ),
    ).toEqual([{ fulfillable: true, covered_before_upgrade: true }]);
  });

  test('an ignored event brings no metadata back to an erased resource', async () => {
    const { status, metadata } = await service.get('/v1/payments/stripe/pi_disputed');
    expect({ status, metadata }).toEqual({ status: 'reversed', metadata: {} });
  });

  test('what waited for a replay or a lookup still waits', async () => {
    const rows = await service.sql(
      `SELECT concat_ws(' ', resource_id, reason) AS line FROM tangguh.outcomes
       WHERE status IN ('quarantined', 'failed', 'pending') OR reason = 'mode_mismatch' ORDER BY seq`,
    );
    expect(rows.map(({ line }) => line)).toEqual([
      'old unsupported_version',
      'ch_test mode_mismatch',
      'negative domain_error',
      'pay-2 processing_error',
      'tx-unconfirmed awaiting_lookup',
      'pi_thin awaiting_lookup',
    ]);
  });

  test('no message is written, and a rebuild finds nothing', async () => {
    expect(await newMessages(service, recording)).toEqual(['invoice.paid inv-unprojected']);
    expect(await rebuild(service, { check: true })).toEqual([]);
    await expectSameFromNothing(service);
  });
});
