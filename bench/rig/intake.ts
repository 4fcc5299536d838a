import { strictEqual } from 'node:assert';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Json } from '../../dist/src/platform/values/json.js';
import { load, type LoadOptions } from './load.ts';
import type { Rig } from './rig.ts';
import type { Server } from './server.ts';
import { invoiceEvents, invoiceRequest } from './stripe-invoices.ts';

export const STRIPE = { stripe: { TYPE: 'stripe' } };

/** The server is left alone for this long, so that the benchmark's own reads do not slow it. */
const QUIET_MS = 20;

/**
 * Measures events per second, until the last is projected. Throws if any is quarantined or failed.
 */
export async function intakeRate(
  rig: Rig,
  server: Server,
  requests: readonly Buffer[],
  options?: LoadOptions,
): Promise<number> {
  const { seconds } = await rig.measure(server, async () => {
    await load(server.url, requests, options);
    await server.projected();
  });
  const { events } = await server.call<{ events: Record<string, number> }>('GET', '/v1/stats');
  strictEqual(events.quarantined, 0);
  strictEqual(events.failed, 0);
  return requests.length / seconds;
}

async function projectionSeconds(server: Server): Promise<number> {
  const metrics = await (await server.request('GET', '/metrics')).text();
  return Number(/^webhook_projection_seconds_sum (.+)$/m.exec(metrics)?.[1]);
}

/**
 * The milliseconds from a lone webhook's request to its projection, by the server's own clock. Timed from
 * outside, the polling would be added, and so hide a difference.
 */
export async function projectionMs(server: Server, request: Buffer[]): Promise<number> {
  const before = await projectionSeconds(server);
  await load(server.url, request, { connections: 1 });
  for (;;) {
    await sleep(QUIET_MS);
    const seconds = (await projectionSeconds(server)) - before;
    if (seconds > 0) return 1000 * seconds;
  }
}

let invoices = 0;

/** Ordinary traffic: three events for each of `count` new invoices. */
export function newInvoices(count: number, lines?: number): Buffer[] {
  const events = invoiceEvents((invoices += count) - count, count);
  return events.map((event) => invoiceRequest({ ...event, lines }));
}

/** Made-up line items whose JSON has about `bytes` bytes. */
export function lineItems(bytes: number, seed: number): Json[] {
  return Array.from({ length: Math.max(0, Math.round(bytes / 100)) }, (_, place) => {
    const n = (seed * 7919 + place * 104_729) % 900_000;
    const title = `Book ${n.toString(36).padStart(4, '0')}`;
    return {
      sku: `SKU-${100_000 + n}`,
      title,
      quantity: 1,
      price: 100_000 + n,
      tags: ['paper', 'new'],
      gift: false,
    };
  });
}
