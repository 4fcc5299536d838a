import { setTimeout as sleep } from 'node:timers/promises';
import { queryOnce } from '../../test/support/postgres.ts';
import type { Receiver } from './receiver.ts';
import type { Cost, Rig } from './rig.ts';
import type { Server } from './server.ts';

/**
 * Both contenders use this concurrency. It is the maximum for one of Tangguh's endpoints, and the
 * peer is no faster at 24 or 64.
 */
export const CONCURRENCY = 200;

/** SQL for the resource of message `n`. With its envelope, it makes a body of 1 kB. */
export const RESOURCE = `json_build_object('id', 'parcel_' || n, 'note',
  (SELECT string_agg(md5(n || '/' || part), '') FROM generate_series(1, 24) part))`;

export async function addEndpoint(server: Server, url: string, options = {}): Promise<string> {
  const endpoint = { url, max_concurrency: CONCURRENCY, ...options };
  return (await server.call<{ id: string }>('POST', '/v1/endpoints', endpoint)).id;
}

/** Commits `count` messages at once, as an application in the same database would. */
export async function publish(database: string, type: string, count: number): Promise<void> {
  const all = `SELECT count(tangguh.publish($1, ${RESOURCE})) FROM generate_series(1, $2) n`;
  await queryOnce(database, all, [type, count]);
}

export async function pendingFallsTo(server: Server, pending: number): Promise<void> {
  type Stats = { deliveries: { pending: number } };
  while ((await server.call<Stats>('GET', '/v1/stats')).deliveries.pending > pending)
    await sleep(5);
}

export interface Sending {
  server: Server;
  receiver: Receiver;
  count: number;
  /** Commits all the deliveries at once. */
  queue(): Promise<unknown>;
  /** Settles when every attempt is in the database. */
  recorded(): Promise<unknown>;
}

/** Times the sending of a backlog. Its first fifth warms the sender up, and is not counted. */
export async function timeSending(rig: Rig, sending: Sending): Promise<Cost & { sent: number }> {
  const { server, receiver, count } = sending;
  const end = receiver.count + count;
  await sending.queue();
  await receiver.reached(end - Math.round(0.8 * count));
  const sent = end - receiver.count;
  const cost = await rig.measure(server, async () => {
    await receiver.reached(end);
    await sending.recorded();
  });
  return { ...cost, sent };
}
