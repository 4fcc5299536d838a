import type { Changes } from './resource.js';

const word = (value: unknown): string => String(value ?? '') || 'none';

/** Such as `status open → paid, amount 10.00, metadata`. */
export function describeChanges(changes: Changes): string {
  const phrases = Object.entries(changes).map(([name, [from, to]]) => {
    if (name === 'metadata') return name;
    return from === null ? `${name} ${word(to)}` : `${name} ${word(from)} → ${word(to)}`;
  });
  return phrases.join(', ');
}
