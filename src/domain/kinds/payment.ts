import type { KindDescriptor } from './descriptor.js';
import {
  AMOUNT_REFUNDED,
  BASE_FIELDS,
  ORDER_FILTER,
  ORDER_ID,
  PAID_AT,
  PAID_FILTERS,
  statusField,
} from './shared-fields.js';

const statuses = [
  'pending',
  'authorized',
  'failed',
  'expired',
  'canceled',
  'succeeded',
  'partially_refunded',
  'refunded',
  'disputed',
  'reversed',
];

export const PAYMENT = {
  statuses,
  fields: {
    status: statusField(statuses),
    ...BASE_FIELDS,
    amount_refunded: AMOUNT_REFUNDED,
    paid_at: PAID_AT,
    method: { type: 'text', description: "The payment method, in the sender's words" },
    order_id: ORDER_ID,
    invoice_id: { type: 'id', description: 'The invoice it pays' },
  },
  hints: {
    amount_released: {
      type: 'amount',
      description:
        'Authorized but never captured, and reported by the provider as if it were a refund',
    },
    settled: {
      type: 'flag',
      description: 'The money arrived for good, so a later `failed` means that it was taken back',
    },
  },
  filters: { order_id: ORDER_FILTER, ...PAID_FILTERS },
} as const satisfies KindDescriptor;

/**
 * A provider may report a payment as several objects, which are its parts. A `charge` is one try at
 * collecting it. A `session` is a checkout, or another object that adds what the payment's own events
 * leave out. An invoice can have `refund` parts too.
 */
export const ROLES = ['charge', 'session', 'refund', 'dispute'] as const;
export type Role = (typeof ROLES)[number];

/** From lowest to highest. The other parts have the statuses of a payment. */
export const ROLE_STATUSES: Partial<Record<Role, readonly string[]>> = {
  refund: ['pending', 'succeeded', 'failed', 'canceled'],
  dispute: ['open', 'won', 'lost'],
};
