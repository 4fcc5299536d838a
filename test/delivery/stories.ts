import { randomUUID } from 'node:crypto';
import { at, envelope } from '../support/events.ts';
import type { Receiver } from './receiver.ts';

export const DAY = 86_400;

/** Makes the generic events of one order. Times are in seconds. */
export function orderEvents(id: string = randomUUID()) {
  const currency = 'USD';
  const payment = (word: string, amount: number, name = 'first', more = {}, time = 10) =>
    envelope(
      `payment.${word}`,
      { id: `${id}-${name}`, order_id: id, amount, currency, ...more },
      time,
    );
  const say = (word: string, more = {}, time = 1) =>
    envelope(`order.${word}`, { id, ...more }, time);
  return {
    id,
    say,
    payment,
    price: (amount: number) => say('created', { amount, currency }, 0),
    pay: (amount: number, name = 'first', time = 10) =>
      payment('succeeded', amount, name, {}, time),
    refund: (amount: number, amount_refunded: number, time = 20) =>
      payment(
        amount_refunded < amount ? 'partially_refunded' : 'refunded',
        amount,
        'first',
        { amount_refunded, paid_at: at(10) },
        time,
      ),
    /** The paid invoice of a subscription's month. */
    bill: (month: number) =>
      envelope(
        'invoice.paid',
        { id: `${id}-${month}`, order_id: id, subscription_id: id, amount: 100, currency },
        10 + month * 30 * DAY,
      ),
  };
}

/** The bodies of the messages about one resource, oldest state first. */
export function heardOf({ requests }: Receiver, id: string, type?: string) {
  return requests
    .map(({ body }) => body)
    .filter((body) => body.resource.id === id && (type ?? body.event_type) === body.event_type)
    .sort((a, b) => a.resource.version - b.resource.version);
}
