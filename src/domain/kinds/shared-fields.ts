import type { Field, Filter } from './descriptor.js';

// The fields and filters that more than one kind has.

export function statusField(statuses: readonly string[]): Field & { type: 'word' } {
  return {
    type: 'word',
    values: statuses,
    description: 'Null until an event states it',
    notGeneric: true,
  };
}

/** Every kind has these, after its `status`. */
export const BASE_FIELDS = {
  provider_status: {
    type: 'text',
    description: "The status in the sender's words",
    notGeneric: true,
  },
  customer_id: { type: 'id', description: "The sender's id for the customer" },
  amount: { type: 'amount', description: "In major units, padded to the currency's digits" },
  currency: { type: 'currency', description: 'ISO 4217, in upper case' },
} as const satisfies Record<string, Field>;

export const AMOUNT_PAID = {
  type: 'amount',
  description: 'Received; on an order, less refunds and reversals',
} as const;
export const AMOUNT_REFUNDED = { type: 'amount', description: 'All refunds together' } as const;
/** On the fact of a refund, this is when the refund was made. */
export const PAID_AT = { type: 'time', description: 'When it was paid' } as const;
export const ORDER_ID = { type: 'orderId', description: 'The order it pays' } as const;

export const ORDER_FILTER = { field: 'order_id', test: '=', description: 'Of this order' } as const;

export const PAID_FILTERS = {
  paid_after: {
    field: 'paid_at',
    test: '>=',
    description: 'Paid at or after this time; sorts by `paid_at`',
  },
  paid_before: {
    field: 'paid_at',
    test: '<',
    description: 'Paid before this time; sorts by `paid_at`',
  },
} as const satisfies Record<string, Filter>;
