import type { Random } from './random.ts';

export type Fields = Record<string, string | number | boolean | null>;

export interface Event {
  id: string;
  source: 'shop' | 'gateway';
  kind: 'invoice' | 'subscription' | 'probe';
  resourceId: string;
  /** Its place in the true history of its resource. */
  step: number;
  fields: Fields;
}

type Story = Omit<Event, 'id'>[];

/** Makes up events that overwrite each other's fields. Orders and their money come from the books. */
export function makeStory(number: number, random: Random): Event[] {
  const story = random.pick([bill, membership, membership])(number, random);
  return story.map((event) => ({ id: `evt_${event.resourceId}_${event.step}`, ...event }));
}

export const isStory = (resourceId: string): boolean => /^(inv|sub)_/.test(resourceId);

function bill(number: number, random: Random): Story {
  const amount = random.between(10, 500) * 1000;
  return history('shop', 'invoice', `inv_${number}`, [
    { status: 'draft', amount: amount + 1000, currency: 'IDR', customer_id: `cus_${number % 50}` },
    { status: 'open', amount, currency: 'IDR' },
    { status: random.pick(['past_due', 'void']) },
  ]);
}

/** Statuses that cycle, and a field that is set and cleared. */
function membership(number: number, random: Random): Story {
  const states = Array.from({ length: random.between(2, 12) }, () => ({
    status: random.pick(['trialing', 'active', 'past_due', 'paused']),
    ...(random.chance(0.4) && { cancel_at_period_end: random.pick([true, false, null]) }),
  }));
  return history(random.pick(['shop', 'gateway']), 'subscription', `sub_${number}`, states);
}

function history(
  source: Event['source'],
  kind: Event['kind'],
  resourceId: string,
  states: Fields[],
): Story {
  return states.map((fields, index) => ({ source, kind, resourceId, step: index + 1, fields }));
}
