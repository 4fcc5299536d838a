import { strictEqual } from 'node:assert';
import { freePort, queryOnce } from '../../test/support/postgres.ts';
import { addEndpoint, pendingFallsTo, publish, timeSending } from '../rig/deliveries.ts';
import { Receiver } from '../rig/receiver.ts';
import { type Figures, median, printTable, ratio } from '../rig/report.ts';
import type { Rig } from '../rig/rig.ts';

const ROUNDS = 3;

/**
 * Measures how a million deliveries that wait for one endpoint affect another endpoint, and how
 * long they take to clear.
 */
export default async function deliveryBacklog(rig: Rig): Promise<void> {
  const backlog = rig.sized(1_000_000);
  const database = await rig.database();
  const [receiver, hanging] = [await Receiver.start(), await Receiver.start({ answers: false })];
  const server = await rig.tangguh({}, { DATABASE_URL: database });
  await addEndpoint(server, receiver.url, { event_types: ['parcel.*'] });
  const stuck = await addEndpoint(server, hanging.url, { event_types: ['stuck.*'] });

  const healthy = async (pending: number): Promise<Figures> => {
    const count = rig.sized(60_000);
    const [rates, memory]: [number[], number[]] = [[], []];
    for (let round = 0; round < ROUNDS; round++) {
      const { sent, seconds } = await timeSending(rig, {
        server,
        receiver,
        count,
        queue: () => publish(database, 'parcel.sent', count),
        recorded: () => pendingFallsTo(server, pending),
      });
      rates.push(sent / seconds);
      memory.push(server.megabytes());
    }
    return { 'deliveries/s': median(rates), MB: median(memory) };
  };

  const alone = await healthy(0);
  await publish(database, 'stuck.sent', backlog);
  // Writing a gigabyte at once causes a checkpoint and a vacuum that a slowly grown backlog would
  // not, so they are kept out of the measurement.
  await queryOnce(database, 'VACUUM ANALYZE');
  await queryOnce(database, 'CHECKPOINT');
  const hangs = await healthy(backlog);
  await server.call('PATCH', `/v1/endpoints/${stuck}`, {
    url: `http://127.0.0.1:${await freePort()}`,
  });
  hanging.close();
  const refuses = await healthy(backlog);

  const rows = { 'No backlog': alone, 'It hangs': hangs, 'It refuses connections': refuses };
  printTable(
    `A healthy endpoint while ${backlog} deliveries wait for another, medians of ${ROUNDS} rounds`,
    Object.entries(rows).map(([name, figures]) => ({
      '': name,
      ...figures,
      rate: ratio(figures['deliveries/s'] ?? NaN, alone['deliveries/s'] ?? NaN),
      memory: ratio(figures.MB ?? NaN, alone.MB ?? NaN),
    })),
  );

  const retrying = await rig.measure(server, async () => {
    const answer = await server.call<{ retried: number }>('POST', '/v1/deliveries/retry', {
      endpoint_id: stuck,
    });
    strictEqual(answer.retried, backlog);
  });
  const deleting = await rig.measure(server, async () => {
    await server.request('DELETE', `/v1/endpoints/${stuck}`);
    await pendingFallsTo(server, 0);
  });
  printTable(`Clearing that backlog. Memory peaked at ${Math.round(server.peakMegabytes())} MB.`, [
    { '': 'Retry all', seconds: retrying.seconds },
    { '': 'Delete the endpoint', seconds: deleting.seconds },
  ]);
  await server.stop();
  receiver.close();
  await rig.drop(database);
}
