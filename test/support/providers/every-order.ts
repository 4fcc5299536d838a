import { expect } from 'vitest';
import { permutations } from '../events.ts';
import type { Service } from '../service.ts';
import { find } from './shortcuts.ts';

/** A source, a body, and the type or topic if that is not in the body. */
export type Webhook = [source: string, body: object, type?: string];

export interface Books {
  order: object;
  /** Oldest first, each as `<time> <source> <type> <amount>`. A time of arrival is written `now`. */
  movements: string[];
}

const STARTED = Date.now();
let orders = 0;

/** The movements of an order, as `Books` has them. A time at midnight UTC is only its date. */
export async function movementsOf(service: Service, order: string): Promise<string[]> {
  const rows = await service.sql(
    'SELECT * FROM tangguh.movements WHERE order_id = $1 ORDER BY occurred_at, id',
    [order],
  );
  return rows.map(({ occurred_at, source, type, amount }) => {
    const time = new Date(occurred_at as string);
    const when =
      time.getTime() > STARTED - 60_000
        ? 'now'
        : time.toISOString().replace(/(T00:00:00)?\.000Z$/, '');
    return `${when} ${source} ${type} ${amount}`;
  });
}

/**
 * Plays the webhooks of one order in every order of arrival, each time for an order of its own, and checks
 * that all come to `books`. Gives the ids of those orders.
 */
export async function expectInEveryOrder(
  service: Service,
  story: (order: string) => Webhook[],
  books: Books,
): Promise<string[]> {
  const steps = [...story('').keys()];
  const runs = permutations(steps).map((arrivals) => {
    const order = `o${++orders}`;
    return { order, arrivals, webhooks: story(order) };
  });
  // Each step is projected before the next, so that every partial state is passed through.
  for (const step of steps) {
    const sent = runs.map(({ webhooks, arrivals }) => service.send(...webhooks[arrivals[step]]));
    for (const { body } of await Promise.all(sent))
      expect(body).toMatchObject({ reason: 'queued' });
    await service.settled();
  }
  for (const { order, arrivals } of runs) {
    const movements = await movementsOf(service, order);
    const found = { order: await find(service, 'orders', order), movements };
    expect(found, `arrivals ${arrivals}`).toMatchObject(books);
  }
  return runs.map(({ order }) => order);
}

/** The types of the messages that have been written about an order. */
export async function orderMessages(service: Service, order: string): Promise<string[]> {
  await service.settled();
  const rows = await service.sql(
    `SELECT event_type FROM tangguh.messages WHERE resource_id = $1 AND event_type LIKE 'order.%'`,
    [order],
  );
  return rows.map(({ event_type }) => event_type as string).sort();
}
