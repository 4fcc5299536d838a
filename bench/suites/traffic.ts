import { intakeRate, newInvoices, STRIPE } from '../rig/intake.ts';
import { printTable, ratio } from '../rig/report.ts';
import type { Rig } from '../rig/rig.ts';
import { invoiceRequest } from '../rig/stripe-invoices.ts';

const times = (count: number, make: (index: number) => Buffer): Buffer[] =>
  Array.from({ length: count }, (_, index) => make(index));

/** Intake under traffic of unusual shapes, beside ordinary traffic. */
export default async function traffic(rig: Rig): Promise<void> {
  const DATABASE_URL = await rig.database();
  const server = await rig.tangguh(STRIPE, { DATABASE_URL });
  const rate = (requests: Buffer[], connections?: number): Promise<number> =>
    intakeRate(rig, server, requests, { connections });
  const count = rig.sized(20_000);
  await rate(newInvoices(rig.sized(2000)));

  const small = newInvoices(Math.ceil(count / 3));
  const ordinary = await rate(small);
  const hot = await rate(
    times(count, (n) => invoiceRequest({ invoice: -1 - (n % 10), step: Math.floor(n / 10) })),
  );
  const fresh = newInvoices(Math.ceil(count / 30));
  const repeated = await rate(
    times(count, (n) => (n % 10 ? small[n] : fresh[n / 10]) ?? Buffer.alloc(0)),
  );
  const large = newInvoices(rig.sized(100), 830);
  const bytes = (requests: Buffer[]): number => requests[0]?.length ?? 0;
  const largeRate = await rate(large, 16);

  // Sends one event at a time and waits for its projection, on 20 invoices that already have `step`
  // events.
  const cpuAt = async (first: number, step: number): Promise<number> => {
    const { serverCpu, postgresCpu } = await rig.measure(server, async () => {
      for (let n = 0; n < 300; n++) {
        const event = { invoice: first - (n % 20), step: step + Math.floor(n / 20) };
        await rate([invoiceRequest(event)], 1);
      }
    });
    return serverCpu + postgresCpu;
  };
  const history = (first: number, steps: number): Promise<number> =>
    rate(
      times(20 * steps, (n) =>
        invoiceRequest({ invoice: first - (n % 20), step: Math.floor(n / 20) }),
      ),
    );
  const long = rig.sized(10_000);
  await history(-100, 10);
  await history(-200, long);
  const [early, late] = [await cpuAt(-100, 10), await cpuAt(-200, long)];

  printTable('Stripe events by shape of traffic, sent to projected', [
    { traffic: 'ordinary', 'events/s': ordinary, ratio: '' },
    { traffic: 'all on ten invoices', 'events/s': hot, ratio: `${ratio(hot, ordinary)} the rate` },
    {
      traffic: '90% duplicates',
      'events/s': repeated,
      ratio: `${ratio(repeated, ordinary)} the rate`,
    },
    {
      traffic: `bodies of ${(bytes(large) / 1e6).toFixed(1)} MB`,
      'events/s': largeRate,
      ratio: `${ratio(ordinary * bytes(small), largeRate * bytes(large))} the time per byte`,
    },
    {
      traffic: `event ${long} of an invoice`,
      ratio: `${ratio(late, early)} the CPU time of event 10`,
    },
  ]);
  await server.stop();
  await rig.drop(DATABASE_URL);
}
