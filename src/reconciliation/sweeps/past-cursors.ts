import { repeatedPage } from '../../providers/api-calls.js';
import type { SweepEntity } from '../entities.js';

/** A list that runs in a circle goes back to its start or by a few pages, so both ends are kept. */
const KEPT_AT_EACH_END = 100;

/** A sweep's `past_cursors` once it moves on to `next`. Throws if it has been there before. */
export function cursorsAfter(
  { cursor, past_cursors: stored }: SweepEntity,
  next: string | undefined,
): string[] {
  if (next === undefined) return [];
  // The stored ones are of an earlier pass if the sweep was restarted, or moved by an older release.
  const past = cursor === null ? [] : stored.at(-1) === cursor ? stored : [cursor];
  if (past.includes(next)) throw repeatedPage();
  const kept = past.length < 2 * KEPT_AT_EACH_END ? past : past.toSpliced(KEPT_AT_EACH_END, 1);
  return [...kept, next];
}
