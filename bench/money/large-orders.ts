import { strictEqual } from 'node:assert';
import { envelopeRequest } from '../rig/envelope.ts';
import { intakeRate, projectionMs } from '../rig/intake.ts';
import { millisecondsOf } from '../rig/reads.ts';
import { median, printTable, ratio } from '../rig/report.ts';
import type { Rig } from '../rig/rig.ts';
import type { Server } from '../rig/server.ts';

const SAMPLES = 51;
const ALONE = { connections: 1 };
/** Requests are signed a step at a time, so that none is too old when it is sent. */
const FILL_STEP = 20_000;

/** An order's `amount`, given how many payments of 1 it gets. */
const AMOUNTS: Record<string, (payments: number) => number | undefined> = {
  none: () => undefined,
  'not reached': (payments) => 100 * payments,
  'reached halfway': (payments) => Math.round(payments / 2),
};

let events = 0;

function request(event_type: string, resource: object): Buffer {
  const occurred_at = new Date(Date.UTC(2026, 0) + ++events * 1000);
  const event = { event_id: `evt_${events}`, event_type, event_version: 1, occurred_at, resource };
  return envelopeRequest('shop', event);
}

function payments(order_id: string, count: number): Buffer[] {
  return Array.from({ length: count }, () =>
    request('payment.succeeded', { id: `pay_${events}`, order_id, amount: 1, currency: 'USD' }),
  );
}

/** Makes an order, and sends it all but the last of `size` payments. */
async function fill(
  rig: Rig,
  server: Server,
  id: string,
  size: number,
  amount?: number,
): Promise<void> {
  await intakeRate(rig, server, [request('order.created', { id, amount, currency: 'USD' })], ALONE);
  for (let left = size - 1; left > 0; left -= FILL_STEP) {
    const requests = payments(id, Math.min(left, FILL_STEP));
    await intakeRate(rig, server, requests, size > 10 ? {} : ALONE);
  }
}

/** Times the 100,000th payment of an order against the 10th of others, in turns. */
export async function largeOrders(rig: Rig): Promise<void> {
  const size = Math.max(20, rig.sized(100_000));
  const DATABASE_URL = await rig.database();
  const server = await rig.tangguh({ shop: { TYPE: 'envelope' } }, { DATABASE_URL });

  const rows = [];
  for (const [name, amountFor] of Object.entries(AMOUNTS)) {
    const large = name.replace(' ', '-');
    const small = Array.from({ length: SAMPLES }, (_, n) => `${large}-${n}`);
    await fill(rig, server, large, size, amountFor(size));
    for (const id of small) await fill(rig, server, id, 10, amountFor(10));

    const [tenth, last]: [number[], number[]] = [[], []];
    for (const id of small) {
      tenth.push(await projectionMs(server, payments(id, 1)));
      last.push(await projectionMs(server, payments(large, 1)));
    }
    const order = await server.call<{ amount_paid: string }>('GET', `/v1/orders/${large}`);
    strictEqual(Number(order.amount_paid), size - 1 + SAMPLES);
    const [timeline] = await millisecondsOf(server, [`/v1/orders/${large}/events`]);
    rows.push({
      "order's amount": name,
      '10th, ms': median(tenth),
      [`${size}th, ms`]: median(last),
      ratio: ratio(median(last), median(tenth)),
      'its timeline, ms': timeline,
    });
  }
  printTable(
    `One payment from request to projection, medians of ${SAMPLES}. Target: at most 3×.`,
    rows,
  );
  await server.stop();
  await rig.drop(DATABASE_URL);
}
