// The only ways in which today's answers may differ from those that a release gave.
import { expect } from 'vitest';
import { withoutNewMembers } from './compare.ts';

interface Correction {
  why: string;
  /** The new values of each resource, by its id. */
  resources?: Record<string, object>;
  /** Gives the new values of an event, in a list or a timeline, if it has any. */
  events?: (released) => object | false;
}

const CORRECTIONS: Record<string, Correction[]> = {
  'format-1': [
    {
      why: 'What is or was paid has a `paid_at`. If none is stated, it is the time of the event that said so.',
      resources: {
        old: { paid_at: '2025-08-20T10:00:01Z' },
        'pay-old': { paid_at: '2025-08-20T10:00:01Z' },
        erased: { paid_at: '2025-08-20T10:00:01Z' },
        'pay-erased': { paid_at: '2025-08-20T10:00:01Z' },
        'INV/2026/03 #1': { paid_at: '2025-08-20T10:00:10Z' },
        'pay-1': { paid_at: '2025-08-20T10:00:10Z' },
        link: { paid_at: '2026-03-01T00:00:00Z' },
        'inv-link': { paid_at: '2026-03-01T00:00:00Z' },
        5001: { paid_at: '2026-03-01T14:00:02Z' },
      },
    },
    {
      why: "Paddle's chargeback is a dispute, where it was a refund.",
      events: ({ part, stated, rank }) =>
        part === 'refund adj_app_chargeback' && {
          part: 'dispute adj_app_chargeback',
          stated: { ...stated, status: stated.status === 'canceled' ? 'overturned' : 'lost' },
          // Its reversal now ranks between its two events.
          rank: stated.status === 'canceled' ? rank + 1 : rank,
        },
    },
    {
      why: "Paddle's reversal of a chargeback is read, where it was ignored.",
      events: ({ details }) =>
        details === 'this chargeback_reverse adjustment is no refund' && {
          status: 'applied',
          reason: null,
          details: 'read by an upgrade',
          summary: 'Applied: read by an upgrade',
          part: 'reversal adj_app_chargeback_reverse',
          occurred_at: '2026-03-01T00:00:00.000004Z',
          rank: 5,
          stated: expect.objectContaining({ status: 'succeeded', amount: '40' }),
        },
    },
    {
      why: 'A notification that is looked up keeps the status that it was sent to tell.',
      events: ({ source, reason }) =>
        source === 'confirmed' &&
        ['looked_up', 'awaiting_lookup'].includes(reason) && { stated: { status: 'succeeded' } },
    },
    {
      why: 'A Xendit payment that lists no capture no longer states its `updated` as `paid_at`.',
      events({ source, type, stated }) {
        const { paid_at, ...rest } = stated ?? {};
        return source === 'xendit' && type === 'payment.capture' && { stated: rest };
      },
    },
  ],
};

/** What today's code must answer where a release of `format` answered `released`. */
export function corrected(format: string, path: string, released) {
  const corrections = CORRECTIONS[format] ?? [];
  function correct(item) {
    if ('origin' in item) {
      // A list shows fewer members of an event than a timeline does.
      const changes = Object.assign({}, ...corrections.map(({ events }) => events?.(item)));
      return { ...item, ...(withoutNewMembers(changes, item) as object) };
    }
    // A past state of an order may be from before it was paid.
    const past = path.includes('as_of=');
    if (!('revision' in item) || (past && item.payment_status === 'unpaid')) return item;
    const changes = corrections.flatMap(({ resources }) => resources?.[item.id] ?? []);
    if (changes.length === 0) return item;
    // A corrected row is changed once, and any other keeps its revision.
    const record = past ? {} : { revision: item.revision + 1, changed_at: later(item) };
    return Object.assign({ ...item }, ...changes, record);
  }
  return released.data ? { ...released, data: released.data.map(correct) } : correct(released);
}

const later = ({ changed_at }) =>
  expect.toSatisfy((time: string) => Date.parse(time) > Date.parse(changed_at));
