import type { Random } from '../random.ts';
import { CRASHES } from './crashes.ts';
import { ERASURE } from './erasure.ts';
import type { Fault } from './fault.ts';
import { LARGE_ORDERS } from './large-orders.ts';
import { LOCKS } from './locks.ts';
import { UPGRADE } from './upgrade.ts';
import { WRONG_CLOCKS } from './wrong-clocks.ts';

export const FAULTS: Fault[] = [
  UPGRADE,
  ...CRASHES,
  ...LARGE_ORDERS,
  ...LOCKS,
  ...WRONG_CLOCKS,
  ERASURE,
];

/** Every kind is chosen once before any is repeated. An upgrade can only come first, and once. */
export function chooseFaults(kinds: Fault[], count: number, random: Random): Fault[] {
  const faults = kinds.filter((kind) => kind === UPGRADE);
  const repeatable = kinds.filter((kind) => kind !== UPGRADE);
  while (faults.length < count && repeatable.length > 0) faults.push(...random.shuffle(repeatable));
  return faults.slice(0, count);
}
