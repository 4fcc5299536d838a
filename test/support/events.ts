import { randomUUID } from 'node:crypto';

export const T0 = Date.parse('2025-08-20T10:00:00Z');

/** The time `seconds` after T0. */
export const at = (seconds: number) => new Date(T0 + seconds * 1000).toISOString();

/** An `envelope` event with an id of its own, `seconds` after T0. */
export const envelope = (type: string, resource: object, seconds = 0, more: object = {}) => ({
  event_id: `evt_${randomUUID()}`,
  event_type: type,
  event_version: '2025-08-01',
  occurred_at: at(seconds),
  resource,
  ...more,
});

export function permutations<Item>(items: Item[]): Item[][] {
  if (items.length < 2) return [items];
  return items.flatMap((item, index) =>
    permutations(items.toSpliced(index, 1)).map((rest) => [item, ...rest]),
  );
}
