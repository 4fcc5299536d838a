import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { intakeRate, newInvoices, STRIPE } from '../rig/intake.ts';
import { load } from '../rig/load.ts';
import { median, printTable } from '../rig/report.ts';
import type { Rig } from '../rig/rig.ts';

const IDLE_MS = 20_000;

async function footprintOf(
  rig: Rig,
  settings: Record<string, string>,
  invoices: number,
): Promise<Record<string, number>> {
  const starts = [];
  for (let start = 0; start < 4; start++) {
    const server = await rig.tangguh(STRIPE, settings);
    starts.push(server.secondsToReady);
    await server.stop();
  }

  const server = await rig.tangguh(STRIPE, settings);
  await sleep(IDLE_MS / 2);
  const idle = await rig.measure(server, () => sleep(IDLE_MS));
  const idleMegabytes = server.megabytes();
  const rate = await intakeRate(rig, server, newInvoices(rig.sized(invoices)));
  const alone = await load(server.url, newInvoices(50), { connections: 1, rate: 20 });
  const figures = {
    'first start s': starts[0] ?? NaN,
    'start s': median(starts.slice(1)),
    'idle MB': idleMegabytes,
    'idle % of a core': (100 * idle.serverCpu) / idle.seconds,
    'events/s': rate,
    'lone p50 ms': median(alone),
    'peak MB': server.peakMegabytes(),
  };
  await server.stop();
  return figures;
}

export default async function footprint(rig: Rig): Promise<void> {
  const DATABASE_URL = await rig.database();
  printTable('One replica: from start to ready, idle, then under Stripe events from a cold start', [
    { database: 'PostgreSQL', ...(await footprintOf(rig, { DATABASE_URL }, 15_000)) },
    {
      database: 'embedded',
      ...(await footprintOf(rig, { DATA_DIR: join(rig.folder, 'data') }, 3000)),
    },
  ]);
  await rig.drop(DATABASE_URL);
}
