import type { Random } from './random.ts';

export type Fields = Record<string, string | number | boolean | null>;

export interface Event {
  id: string;
  source: 'shop' | 'gateway';
  kind: 'order' | 'payment' | 'invoice' | 'subscription' | 'probe';
  resourceId: string;
  /** Its place in the true history of its resource. */
  step: number;
  fields: Fields;
}

type Story = Omit<Event, 'id'>[];

/** How many positions an event may be moved from its true order. */
const MAX_DISPLACEMENT = 60;

/** Makes up a shop's events, in the partly shuffled order in which they are sent. */
export function makeEvents(count: number, random: Random): Event[] {
  const events: Story = [];
  for (let number = 1; events.length < count; number++) {
    events.push(...random.pick([sale, sale, sale, bill, membership])(number, random));
  }
  const numbered = events.slice(0, count).map((event, n) => ({ id: `evt_${n}`, ...event }));
  return random.shuffle(numbered, MAX_DISPLACEMENT);
}

/** An order, and payments that fail, fall short, pay it twice over or are refunded. */
function sale(number: number, random: Random): Story {
  const order_id = `ord_${number}`;
  const price = random.between(10, 500) * 1000;
  const later = random.pick([[], ['processing', 'shipped', 'delivered'], ['canceled']]);
  const story = history('shop', 'order', order_id, [
    { status: 'open', amount: price, currency: 'IDR', customer_id: `cus_${number % 50}` },
    ...later.map((status) => ({ status })),
  ]);

  for (let attempt = random.between(1, 3); attempt > 0; attempt--) {
    const amount = random.pick([price, price, price / 2]);
    const paid = { status: 'succeeded', method: random.pick(['qris', 'card']) };
    const part = { status: 'partially_refunded', amount_refunded: amount / 4 };
    const all = { status: 'refunded', amount_refunded: amount };
    const endings: Fields[][] = [
      [],
      [{ status: 'failed' }],
      [paid],
      [paid],
      [paid, part],
      [paid, part, all],
    ];
    const states = [{ status: 'pending' }, ...random.pick(endings)];
    const stated = states.map((state) => ({ ...state, amount, currency: 'IDR', order_id }));
    story.push(...history('gateway', 'payment', `pay_${number}_${attempt}`, stated));
  }
  return story;
}

function bill(number: number, random: Random): Story {
  const amount = random.between(10, 500) * 1000;
  return history('shop', 'invoice', `inv_${number}`, [
    { status: 'draft', amount: amount + 1000, currency: 'IDR', customer_id: `cus_${number % 50}` },
    { status: 'open', amount, currency: 'IDR' },
    random.pick<Fields>([
      { status: 'void' },
      { status: 'paid', amount_paid: amount, currency: 'IDR' },
    ]),
  ]);
}

/** Statuses that cycle, and a field that is set and cleared. */
function membership(number: number, random: Random): Story {
  const states = Array.from({ length: random.between(2, 12) }, () => ({
    status: random.pick(['trialing', 'active', 'past_due', 'paused']),
    ...(random.chance(0.4) && { cancel_at_period_end: random.pick([true, false, null]) }),
  }));
  return history('shop', 'subscription', `sub_${number}`, states);
}

function history(
  source: Event['source'],
  kind: Event['kind'],
  resourceId: string,
  states: Fields[],
): Story {
  return states.map((fields, index) => ({ source, kind, resourceId, step: index + 1, fields }));
}
