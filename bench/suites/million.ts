import { queryOnce } from '../../test/support/postgres.ts';
import { envelopeRequest } from '../rig/envelope.ts';
import { intakeRate, newInvoices, STRIPE } from '../rig/intake.ts';
import { millisecondsOf, printGrowth, secondPages } from '../rig/reads.ts';
import { median, printTable, ratio } from '../rig/report.ts';
import type { Rig } from '../rig/rig.ts';
import type { Server } from '../rig/server.ts';

const SMALL_SIZE = 1000;
const FILL_STEP = 50_000;
const SOURCES = { ...STRIPE, shop: { TYPE: 'envelope' }, old: { TYPE: 'envelope' } };

/** The n-th payment, of an order of its own. Only the oldest ones match the filters named `old`. */
function payment(n: number): Buffer {
  const old = n < SMALL_SIZE && n % 4 === 0;
  const time = new Date(Date.UTC(2026, 0) + n * 1000);
  const event = {
    event_id: `evt_${n}`,
    event_type: old ? 'payment.reversed' : 'payment.succeeded',
    event_version: 1,
    idempotency_key: `key_${n}`,
    occurred_at: time,
    resource: {
      id: `pay_${n}`,
      order_id: n,
      customer_id: old ? 'old' : n,
      amount: 10,
      paid_at: time,
    },
  };
  return envelopeRequest(old ? 'old' : 'shop', event);
}

const GETS = [
  'orders/7',
  'orders/7/events',
  'orders/7?as_of=2100-01-01',
  'payments/shop/pay_7',
  'events/shop/evt_7',
  'events/shop/evt_7/raw',
  'stats',
  'stats/history',
  'sources',
  'rejections',
  'endpoints',
  'invoices',
  'subscriptions?status=active',
].map((path) => `/v1/${path}`);

function listsAround(early: string, endpoint: string): string[] {
  const filters = {
    payments: `id=pay_7 mode=live mode=test source=old source=shop status=reversed status=succeeded customer_id=old order_id=7 changed_after=${early} paid_after=2026-01-01 paid_before=2026-01-01T00:10:00Z`,
    orders: `id=7 fulfillable=true fulfillable=false status=open status=shipped customer_id=none payment_status=paid payment_status=unpaid attention=reversed attention=any attention=overpaid changed_after=${early} paid_after=2026-01-01`,
    events: `mode=live mode=test source=old source=shop status=applied status=quarantined type=payment.reversed event_id=evt_7 resource_id=pay_7 idempotency_key=key_7 received_after=${early} received_before=${early}`,
    deliveries: `status=pending status=dead endpoint_id=${endpoint} event_id=own_7 resource_id=7 created_after=${early}`,
  };
  return Object.entries(filters).flatMap(([list, all]) =>
    ['', ...all.split(' ')].map((filter) => `/v1/${list}?${filter}`),
  );
}

async function stripeRate(rig: Rig, server: Server): Promise<number> {
  await intakeRate(rig, server, newInvoices(rig.sized(2000)));
  const rates = [];
  for (let round = 0; round < 3; round++) {
    rates.push(await intakeRate(rig, server, newInvoices(rig.sized(7000))));
  }
  return median(rates);
}

/** Reads and intake with a million events, payments, orders and deliveries stored. */
export default async function million(rig: Rig): Promise<void> {
  const many = Math.max(SMALL_SIZE, rig.sized(1_000_000));
  const DATABASE_URL = await rig.database();
  const server = await rig.tangguh(SOURCES, { DATABASE_URL });
  const parked = { url: 'http://127.0.0.1:1/', enabled: false, event_types: ['own.*'] };
  const { id } = await server.call<{ id: string }>('POST', '/v1/endpoints', parked);
  const grow = async (from: number, to: number): Promise<number> => {
    const requests = Array.from({ length: to - from }, (_, n) => payment(from + n));
    const rate = await intakeRate(rig, server, requests);
    await queryOnce(
      DATABASE_URL,
      `SELECT count(tangguh.publish('own.note', json_build_object('id', n), 'own_' || n))
       FROM generate_series($1::int, $2::int - 1) n`,
      [from, to],
    );
    return rate;
  };

  await grow(0, SMALL_SIZE / 2);
  const lists = listsAround(new Date().toISOString(), id);
  await grow(SMALL_SIZE / 2, SMALL_SIZE);
  const paths = [...GETS, '/metrics', ...lists, ...(await secondPages(server, lists))];
  const few = { rows: SMALL_SIZE, milliseconds: await millisecondsOf(server, paths) };

  const fillRates = [];
  for (let at = SMALL_SIZE; at < many; at += FILL_STEP)
    fillRates.push(await grow(at, Math.min(many, at + FILL_STEP)));
  printGrowth('Reads', paths, few, {
    rows: many,
    milliseconds: await millisecondsOf(server, paths),
  });
  console.log(
    `\nEvents/s for each ${FILL_STEP} while filling: ${fillRates.map(Math.round).join(', ')}`,
  );

  const size = async (): Promise<number> =>
    Number((await queryOnce(DATABASE_URL, 'SELECT pg_database_size(current_database()) n'))[0]?.n);
  const sizeBefore = await size();
  const fullRate = await stripeRate(rig, server);
  const perEvent = ((await size()) - sizeBefore) / (3 * (rig.sized(2000) + 3 * rig.sized(7000)));
  await server.stop();
  await rig.drop(DATABASE_URL);

  const empty = await rig.tangguh(SOURCES, { DATABASE_URL: await rig.database() });
  const emptyRate = await stripeRate(rig, empty);
  await empty.stop();
  printTable(
    `Stripe events, sent to projected. Each takes ${Math.round(perEvent)} bytes of disk.`,
    [
      { 'events stored': '0', 'events/s': emptyRate, ratio: '' },
      { 'events stored': String(many), 'events/s': fullRate, ratio: ratio(fullRate, emptyRate) },
    ],
  );
}
