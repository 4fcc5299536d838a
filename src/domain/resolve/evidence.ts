import type { Fact, Fields } from '../kinds/fact.js';

/** Evidence is weighed among at most this many facts of one time, since the cost is cubic. */
export const MAX_WITH_EVIDENCE = 30;

export interface Standing {
  /** How many facts came after this one, and not before it as well. */
  followers: number;
  /** The evidence puts it both before and after another. */
  circular: boolean;
}

/** Whether every value that `later` says it replaced is a value of `earlier`. */
function follows(later: Fact, earlier: Fact): boolean {
  const { fields = {}, metadata } = later.previous ?? {};
  const names = Object.keys(fields) as (keyof Fields)[];
  if (names.length === 0 && !metadata) return false;
  if (metadata && JSON.stringify(metadata) !== JSON.stringify(earlier.metadata)) return false;
  return names.every((name) => (fields[name] ?? null) === (earlier.fields[name] ?? null));
}

/**
 * Weighs what facts of one time say they replaced, transitively.
 *
 * A fact is lower for each that follows it. Counting the other way, higher for each that it follows,
 * would put an update to `open` above the `paid` event of the same second, which names nothing it
 * replaced.
 */
export function weighEvidence(facts: readonly Fact[]): Standing[] {
  // Bit `b` of `after[a]` says that fact `b` came after fact `a`.
  const after = facts.map((earlier) =>
    facts.reduce((bits, later, b) => (follows(later, earlier) ? bits | (1 << b) : bits), 0),
  );
  const comesAfter = (b: number, a: number): boolean => ((after[a] ?? 0) & (1 << b)) !== 0;
  for (const via of facts.keys()) {
    for (const [a, bits] of after.entries()) {
      if (comesAfter(via, a)) after[a] = bits | (after[via] ?? 0);
    }
  }
  return facts.map((_, a) => ({
    followers: facts.filter((__, b) => comesAfter(b, a) && !comesAfter(a, b)).length,
    circular: comesAfter(a, a),
  }));
}
