import { strictEqual } from 'node:assert';
import { SECRET } from '../../test/support/environment.ts';
import { queryOnce } from '../../test/support/postgres.ts';
import { CONNECTIONS, load } from '../rig/load.ts';
import {
  type Figures,
  median,
  medians,
  percentile,
  printRatio,
  printTable,
} from '../rig/report.ts';
import type { Rig } from '../rig/rig.ts';
import type { Server } from '../rig/server.ts';
import { invoiceEvents, invoiceRequest } from '../rig/stripe-invoices.ts';

const ROUNDS = 3;

interface Contender {
  name: string;
  start(rig: Rig, DATABASE_URL: string): Promise<Server>;
  projected(server: Server): Promise<void>;
  countPaid: string;
}

const TANGGUH: Contender = {
  name: 'Tangguh',
  start: (rig, DATABASE_URL) => rig.tangguh({ stripe: { TYPE: 'stripe' } }, { DATABASE_URL }),
  projected: (server) => server.projected(),
  countPaid: `SELECT count(*)::int FROM tangguh.invoices WHERE status = 'paid' AND amount_paid = 45`,
};

const PEER: Contender = {
  name: 'stripe-sync-engine',
  start: (rig, DATABASE_URL) => rig.peer('stripe-sync-engine.mjs', { DATABASE_URL, SECRET }),
  // The peer writes an invoice before it answers, so there is nothing to wait for.
  projected: () => Promise.resolve(),
  countPaid: `SELECT count(*)::int FROM stripe.invoices WHERE status = 'paid' AND amount_paid = 4500`,
};

/**
 * One run on a new database and process. `calmRate` is the lower request rate at which latency is
 * measured a second time.
 */
async function run(rig: Rig, contender: Contender, calmRate?: number): Promise<Figures> {
  const database = await rig.database();
  const server = await contender.start(rig, database);
  let invoices = 0;
  const more = (count: number): Buffer[] =>
    invoiceEvents((invoices += count) - count, count).map(invoiceRequest);

  await load(server.url, more(rig.sized(4000)));
  await contender.projected(server);

  const requests = more(rig.sized(10_000));
  let times: number[] = [];
  const cost = await rig.measure(server, async () => {
    times = await load(server.url, requests);
    await contender.projected(server);
  });
  const rate = requests.length / cost.seconds;

  const alone = await load(server.url, more(rig.sized(100)), { connections: 1, rate: 50 });
  const calm = await load(server.url, more(rig.sized(1000)), { rate: calmRate ?? rate / 2 });
  await contender.projected(server);

  const [paid] = await queryOnce(database, contender.countPaid);
  strictEqual(paid?.count, invoices, `${contender.name} did not end with every invoice paid`);
  const figures = {
    'events/s': rate,
    'p50 ms': median(times),
    'p99 ms': percentile(times, 0.99),
    'lone p50 ms': median(alone),
    'calm p99 ms': percentile(calm, 0.99),
    'Node µs': (cost.serverCpu * 1e6) / requests.length,
    'PostgreSQL µs': (cost.postgresCpu * 1e6) / requests.length,
    'peak MB': server.peakMegabytes(),
  };
  await server.stop();
  await rig.drop(database);
  return figures;
}

export default async function stripe(rig: Rig): Promise<void> {
  const ours: Figures[] = [];
  const theirs: Figures[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    const peer = await run(rig, PEER);
    theirs.push(peer);
    ours.push(await run(rig, TANGGUH, (peer['events/s'] ?? 0) / 2));
  }

  const bytes = invoiceRequest({ invoice: 0, step: 2 }).length;
  printTable(
    `Stripe invoices, sent to projected: ${3 * rig.sized(10_000)} requests of ${bytes} bytes on ${CONNECTIONS} connections, medians of ${ROUNDS} rounds. "Calm" is at half the peer's rate; µs are CPU time per event.`,
    [
      { '': TANGGUH.name, ...medians(ours) },
      { '': PEER.name, ...medians(theirs) },
    ],
  );
  printRatio('events/s', ours, theirs);
}
