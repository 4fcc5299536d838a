import { ADMIN_TOKEN } from '../../test/support/environment.ts';
import { envelopeRequest } from '../rig/envelope.ts';
import { intakeRate, projectionMs } from '../rig/intake.ts';
import { load, rawRequest } from '../rig/load.ts';
import { median, printTable, ratio } from '../rig/report.ts';
import type { Rig } from '../rig/rig.ts';

const SAMPLES = 201;
const PRICE = { amount: '19.99', currency: 'USD' };

let events = 0;

function webhook(event_type: string, resource: object): Buffer {
  const event = { event_id: `evt_${++events}`, event_type, event_version: 1, resource };
  return envelopeRequest('shop', { ...event, occurred_at: new Date() });
}

function call(method: string, path: string, body: object): Buffer {
  const headers = { authorization: `Bearer ${ADMIN_TOKEN}`, 'idempotency-key': `key-${++events}` };
  return rawRequest(`/v1/${path}`, headers, Buffer.from(JSON.stringify(body)), method);
}

/** In this order, each finds the order with this id as it needs it. */
const WRITES: Record<string, (id: string) => Buffer> = {
  'PUT a new order': (id) => call('PUT', `orders/${id}`, PRICE),
  'PUT the same again': (id) => call('PUT', `orders/${id}`, PRICE),
  'Record a payment': (id) => call('POST', `orders/${id}/payments`, { amount: 30 }),
  'PUT a status': (id) => call('PUT', `orders/${id}`, { status: 'shipped' }),
  'Record a refund': (id) => call('POST', `orders/${id}/refunds`, { amount: 1 }),
  'Resolve a flag': (id) => call('POST', `orders/${id}/resolve`, { attention: ['overpaid'] }),
  'Assign a payment': (id) => call('PATCH', `payments/shop/${id}`, { order_id: id }),
  'Void an event': (id) => call('POST', `events/shop/evt_${id}/void`, {}),
};

/** Times each write, from its request to its answer, against a lone webhook's time to projection. */
export default async function writes(rig: Rig): Promise<void> {
  const DATABASE_URL = await rig.database();
  const server = await rig.tangguh({ shop: { TYPE: 'envelope' } }, { DATABASE_URL });
  const ids = Array.from({ length: 2 * Math.max(5, rig.sized(SAMPLES)) }, (_, n) => `${n + 1}`);
  await intakeRate(
    rig,
    server,
    ids.map((id) => webhook('payment.succeeded', { id, ...PRICE })),
  );

  const times = new Map<string, number[]>();
  for (const [index, id] of ids.entries()) {
    // The first half only warms up.
    if (index === ids.length / 2) times.clear();
    const created = webhook('order.created', { id: `sent-${id}`, ...PRICE });
    times.getOrInsert('A lone webhook', []).push(await projectionMs(server, [created]));
    for (const [name, request] of Object.entries(WRITES)) {
      times
        .getOrInsert(name, [])
        .push(...(await load(server.url, [request(id)], { connections: 1 })));
    }
  }
  const lone = median(times.get('A lone webhook') ?? []);
  printTable(
    `From request to result, medians of ${ids.length / 2}. Target for a PUT: at most 2×.`,
    [...times].map(([work, all]) => ({ work, ms: median(all), ratio: ratio(median(all), lone) })),
  );

  const orders = Array.from({ length: rig.sized(5000) }, (_, n) => `many-${n}`);
  const rate = await intakeRate(
    rig,
    server,
    orders.map((id) => call('PUT', `orders/${id}`, PRICE)),
  );
  console.log(`\nPUTs of new orders on 64 connections: ${Math.round(rate)} a second`);
  await server.stop();
  await rig.drop(DATABASE_URL);
}
