import type { Decimal } from '../../platform/values/decimal.js';
import type { Instant } from '../../platform/values/instant.js';
import type { Field } from './descriptor.js';
import { type Mode, MODES } from './mode.js';

export const MOVEMENT_TYPES = [
  'payment',
  'credit',
  'refund',
  'refund_reversal',
  'chargeback',
  'chargeback_reversal',
] as const;
export type MovementType = (typeof MOVEMENT_TYPES)[number];

/** One dated change in the money held. Like a resource, it follows from the set of events. */
export interface Movement {
  id: string;
  type: MovementType;
  amount: Decimal;
  currency: string | null;
  occurred_at: Instant;
  source: string;
  mode: Mode;
  order_id: string | null;
  payment_id: string | null;
  invoice_id: string | null;
  customer_id: string | null;
}

export interface StoredMovement extends Movement {
  /** The first event that told of it, for timelines. */
  event_seq: string;
  /** The order that made it, if it depends on that order's other money. Else its payment or invoice did. */
  maker: string | null;
}

/** The members of a movement, in the order in which the API and its CSV show them. */
export const MOVEMENT_FIELDS: Record<keyof Movement, Field> = {
  id: { type: 'id', description: 'A rebuild gives it the same id', neverNull: true },
  type: { type: 'word', values: MOVEMENT_TYPES, description: 'What happened', neverNull: true },
  amount: {
    type: 'signedAmount',
    description: 'In major units; negative if it lowers the money held',
    neverNull: true,
  },
  currency: { type: 'currency', description: 'Null if its sender names none' },
  occurred_at: { type: 'time', description: 'When the money moved', neverNull: true },
  source: { type: 'sourceName', description: 'The source that told of it', neverNull: true },
  mode: { type: 'word', values: MODES, description: 'Whether it is real money', neverNull: true },
  order_id: { type: 'id', description: 'The order that it belongs to' },
  payment_id: { type: 'id', description: 'The payment that it belongs to' },
  invoice_id: { type: 'id', description: 'The invoice that it belongs to' },
  customer_id: { type: 'id', description: "The sender's id for the customer" },
};
