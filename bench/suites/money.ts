import { largeOrders } from '../money/large-orders.ts';
import { manyMovements } from '../money/many-movements.ts';
import type { Rig } from '../rig/rig.ts';

/** Totals and lists over a million movements, and the cost of a payment to an order that has 100,000. */
export default async function money(rig: Rig): Promise<void> {
  await manyMovements(rig);
  await largeOrders(rig);
}
