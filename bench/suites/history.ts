import { strictEqual } from 'node:assert';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createWriteStream, rmSync } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { MAIN } from '../../test/support/process.ts';
import { intakeRate, newInvoices, STRIPE } from '../rig/intake.ts';
import { printTable, ratio } from '../rig/report.ts';
import type { Rig } from '../rig/rig.ts';
import type { Server } from '../rig/server.ts';
import { invoiceEvent, invoiceEvents } from '../rig/stripe-invoices.ts';
import { megabytes } from '../rig/usage.ts';

interface Figures {
  rate: number;
  server: number;
  command?: number;
}

/** Runs a command against the server, and gives its peak memory. */
async function command(server: Server, ...args: string[]): Promise<number> {
  const env = server.environment;
  const child = spawn(process.execPath, [MAIN, ...args], { env, stdio: ['ignore', 'ignore', 2] });
  let peak = 0;
  const watch = setInterval(() => (peak = megabytes(child.pid ?? 0, 'VmHWM') || peak), 100);
  const [code] = (await once(child, 'exit')) as [number];
  clearInterval(watch);
  strictEqual(code, 0, `tangguh ${args.join(' ')} failed`);
  return peak;
}

async function csvRows(server: Server): Promise<number> {
  const { body } = await server.request('GET', '/v1/invoices?format=csv&status=paid');
  let lines = 0;
  for await (const chunk of (body ?? []) as AsyncIterable<Uint8Array>) {
    for (const byte of chunk) if (byte === 0x0a) lines++;
  }
  return lines - 1;
}

async function figuresAt(rig: Rig, events: number): Promise<Record<string, Figures>> {
  const invoices = Math.ceil(events / 3);
  const file = join(rig.folder, 'history.ndjson');
  await pipeline(function* () {
    for (const event of invoiceEvents(0, invoices))
      yield `${JSON.stringify(invoiceEvent(event))}\n`;
  }, createWriteStream(file));

  const DATABASE_URL = await rig.database();
  // Each measurement gets a new process, so that earlier ones do not affect its peak memory.
  const timed = async (
    count: number,
    work: (server: Server) => Promise<number | void>,
  ): Promise<Figures> => {
    const server = await rig.tangguh(STRIPE, { DATABASE_URL });
    let peak: number | undefined;
    const { seconds } = await rig.measure(server, async () => {
      peak = (await work(server)) ?? undefined;
      await server.projected();
    });
    const figures = { rate: count / seconds, server: server.peakMegabytes(), command: peak };
    await server.stop();
    return figures;
  };
  const figures = {
    import: await timed(events, (server) => command(server, 'import', 'stripe', file)),
    rebuild: await timed(events, (server) => command(server, 'rebuild')),
    'CSV (rows/s)': await timed(invoices, async (s) => strictEqual(await csvRows(s), invoices)),
  };
  rmSync(file);
  await rig.drop(DATABASE_URL);
  return figures;
}

/** Import, rebuild and export of Stripe invoices at two sizes, beside live intake. */
export default async function history(rig: Rig): Promise<void> {
  const DATABASE_URL = await rig.database();
  const server = await rig.tangguh(STRIPE, { DATABASE_URL });
  await intakeRate(rig, server, newInvoices(rig.sized(2000)));
  const live = await intakeRate(rig, server, newInvoices(rig.sized(15_000)));
  await server.stop();
  await rig.drop(DATABASE_URL);

  const [few, many] = [rig.sized(50_000), rig.sized(500_000)];
  const [small, large] = [await figuresAt(rig, few), await figuresAt(rig, many)];
  const memory = (at: number | undefined, base: number | undefined): string =>
    at && base ? `${Math.round(at)} (${ratio(at, base)})` : '';
  printTable(
    `History of ${many} Stripe events; in brackets, against ${few}. Live intake: ${Math.round(live)} events/s.`,
    Object.entries(large).map(([work, { rate, server: peak, command: own }]) => ({
      work,
      'events/s': rate,
      'of live intake': ratio(rate, live),
      'server MB': memory(peak, small[work]?.server),
      'command MB': memory(own, small[work]?.command),
    })),
  );
}
