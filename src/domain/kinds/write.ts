import type { Attention } from './order.js';

/** The built-in source whose events are the API's writes. No configured source can have this name. */
export const API_SOURCE = '_api';

/** A write that is not ranked against what senders state. */
export type Decision =
  /** A payment or an invoice belongs to the `order_id` of the fact. The highest `turn` holds. */
  | { type: 'assignment'; turn: number }
  /** An order has returned the `amount` of the fact outside any gateway. */
  | { type: 'refund' }
  | ({ type: 'resolution' } & ClearedFlags);

/** Flags that are not shown while an order's movements are as they were. */
export interface ClearedFlags {
  attention: Attention[];
  /** What `movementsDigest` gave then. */
  movements: string;
}
