import * as fc from 'fast-check';
import { expect } from 'vitest';
import { envelope, permutations } from '../events.ts';
import type { Service } from '../service.ts';
import { find } from './shortcuts.ts';

/** Events with more arrival orders than this are played in a seeded sample of them. */
const MAX_RUNS = 8;

/** What a provider sends about one order, and what must come of it. */
export interface MoneyStory {
  /** The amount that the `envelope` source named `shop` states for the order, as in `50 USD`. */
  price?: string;
  /** Makes the events for the order `key`. */
  events: (key: string) => object[];
  order: object;
  /** Each as `<type> <amount> <month>-<day>`, oldest first. */
  movements: string[];
  /** Other resources, by their paths under `/v1/`. */
  resources?: (key: string) => Record<string, object>;
}

async function arrivalOrders(count: number): Promise<number[][]> {
  const inOrder = [...Array(count).keys()];
  if (count <= 3) return permutations(inOrder);
  const shuffled = fc.shuffledSubarray(inOrder, { minLength: count });
  const sample = await fc.sample(shuffled, { seed: 3, numRuns: MAX_RUNS - 2 });
  return [inOrder, inOrder.toReversed(), ...sample];
}

let keys = 0;

/** Plays a story in many arrival orders side by side, and projects each step before the next. */
export async function expectInAnyOrder(shop: Service, source: string, story: MoneyStory) {
  const runs = (await arrivalOrders(story.events('').length)).map((arrivals) => {
    const key = `story-${keys++}`;
    const events = story.events(key);
    const sends = arrivals.map((index): [string, object] => [source, events[index]]);
    if (story.price) {
      const [amount, currency] = story.price.split(' ');
      const placed = envelope('order.created', { id: key, amount, currency });
      sends.splice(keys % (sends.length + 1), 0, ['shop', placed]);
    }
    return { key, sends, label: `arrivals ${arrivals}` };
  });
  for (const step of runs[0].sends.keys()) {
    await Promise.all(runs.map(({ sends }) => shop.send(...sends[step])));
    await shop.settled();
  }

  for (const { key, label } of runs) {
    const resources = { [`orders/${key}`]: story.order, ...story.resources?.(key) };
    for (const [path, state] of Object.entries(resources)) {
      expect(await find(shop, ...path.split('/')), `${path}, ${label}`).toMatchObject(state);
    }
    // Movements are also found by their own ids, so that one that misses its order fails the story.
    const rows = await shop.sql(
      `SELECT concat_ws(' ', type, amount, to_char(occurred_at AT TIME ZONE 'UTC', 'MM-DD')) AS line,
              order_id
       FROM tangguh.movements WHERE concat_ws(' ', order_id, payment_id, invoice_id) ~ $1
       ORDER BY occurred_at, id`,
      [`${key}\\M`],
    );
    expect(rows, label).toEqual(story.movements.map((line) => ({ line, order_id: key })));
  }
}
