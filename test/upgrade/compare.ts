/** Parses JSON, but keeps each number that a float would change as the text that it was. */
export function parseExactly(text: string) {
  return JSON.parse(text, (_, value, { source } = {}) =>
    typeof value === 'number' && String(value) !== source ? `the number ${source}` : value,
  );
}

/** These hold what a sender or a release wrote, so a later release has nothing to add to them. */
const STORED_AS_GIVEN = new Set(['metadata', 'headers', 'resource']);

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** Drops the members of `current` that `released` did not have, as a later release may add some. */
export function withoutNewMembers(current: unknown, released: unknown): unknown {
  if (Array.isArray(current) && Array.isArray(released)) {
    return current.map((item, index) => withoutNewMembers(item, released[index]));
  }
  if (!isObject(current) || !isObject(released)) return current;
  return Object.fromEntries(
    Object.entries(current)
      .filter(([name]) => Object.hasOwn(released, name))
      .map(([name, value]) => [
        name,
        STORED_AS_GIVEN.has(name) ? value : withoutNewMembers(value, released[name]),
      ]),
  );
}
