import type { Fact, Fields } from '../kinds/fact.js';

// Stripe dates events in whole seconds, but an update lists the values that it replaced (`previous`).
// That is evidence of the order of events within one second.

/** A moment with more such facts is sorted without their evidence, whose cost is cubic. */
export const MAX_WITH_EVIDENCE = 30;

export interface EvidenceRank {
  /** How many facts the evidence puts after this one, leaving out those that it also puts before it. */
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
 * Ranks the facts of one moment by the transitive closure of "replaced the values of".
 *
 * The fewer facts follow one, the higher it ranks. Ranking by how many facts it follows would be wrong:
 * a `paid` event has no `previous`, so an update to `open` in the same second would outrank it.
 */
export function weighEvidence(facts: readonly Fact[]): EvidenceRank[] {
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
