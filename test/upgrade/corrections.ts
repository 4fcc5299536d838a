// The only ways in which today's answers may differ from those that a release gave.
import { expect } from 'vitest';

interface Correction {
  why: string;
  /** The new values of each resource, by its id. */
  resources?: Record<string, object>;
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
  ],
};

/** What today's code must answer where a release of `format` answered `released`. */
export function corrected(format: string, path: string, released) {
  function correct(item) {
    // A past state of an order may be from before it was paid.
    const past = path.includes('as_of=');
    if (!('revision' in item) || (past && item.payment_status === 'unpaid')) return item;
    const changes = (CORRECTIONS[format] ?? []).flatMap(
      ({ resources }) => resources?.[item.id] ?? [],
    );
    if (changes.length === 0) return item;
    // A corrected row is changed once, and any other keeps its revision.
    const record = past ? {} : { revision: item.revision + 1, changed_at: later(item) };
    return Object.assign({ ...item }, ...changes, record);
  }
  return released.data ? { ...released, data: released.data.map(correct) } : correct(released);
}

const later = ({ changed_at }) =>
  expect.toSatisfy((time: string) => Date.parse(time) > Date.parse(changed_at));
