import { describeItems, type Item, readItems } from './items.js';
import { ALL_FIELDS, descriptorOf, perKind } from './kinds.js';
import type { State } from './resource.js';

/** Each changed field with its old and new value. Metadata can be erased, so its values are left out. */
export type Changes = Partial<Record<keyof State, [unknown, unknown]>>;

/** The fields of each kind in which a difference raises the revision and writes a message. */
export const COMPARED_FIELDS = perKind((kind) => {
  const own = Object.entries(descriptorOf(kind).fields).filter(([, { hidden }]) => !hidden);
  return [...own.map(([name]) => name), 'metadata', 'ambiguous'] as readonly (keyof State)[];
});

/** The other members of a state. A difference in them is saved, but is not a change. */
export const UNCOMPARED_FIELDS = [
  'updated_at',
  'last_event_id',
  ...Object.entries(ALL_FIELDS).flatMap(([name, { hidden }]) => (hidden ? name : [])),
] as readonly (keyof State)[];

/** Gives `undefined` if the two states agree in all of `fields`. */
export function differences(
  before: State | undefined,
  after: State | undefined,
  fields: readonly (keyof State)[],
): Changes | undefined {
  let changes: Changes | undefined;
  for (const name of fields) {
    const from = before?.[name] ?? null;
    const to = after?.[name] ?? null;
    if (from === to) continue;
    // Lists are compared by content, and an empty list is the same as none.
    if ((Array.isArray(from) || Array.isArray(to)) && String(from ?? '') === String(to ?? ''))
      continue;
    // It is no news that a new resource has no metadata, or is not ambiguous.
    if (!before && (to === '{}' || (name === 'ambiguous' && !to))) continue;
    (changes ??= {})[name] = [shownValue(name, from), shownValue(name, to)];
  }
  return changes;
}

function shownValue(name: keyof State, value: unknown): unknown {
  if (name === 'metadata') return null;
  return name === 'items' ? readItems(value as string | null) : value;
}

const word = (value: unknown): string => String(value ?? '') || 'none';

/** Gives text such as `status open → paid, amount 10.00, metadata`. */
export function describeChanges(changes: Changes): string {
  const phrases = Object.entries(changes).map(([name, [from, to]]) => {
    if (name === 'metadata') return name;
    if (name === 'movements') return `movements ${from} wrong, ${to} missing`;
    const [old, now] = [from, to].map((value) =>
      word(name === 'items' && value ? describeItems(value as Item[]) : value),
    );
    return from === null ? `${name} ${now}` : `${name} ${old} → ${now}`;
  });
  return phrases.join(', ');
}
