import type { KindDescriptor } from './descriptor.js';
import { AMOUNT_PAID, BASE_FIELDS, PAID_AT, PAID_FILTERS, statusField } from './shared-fields.js';

const statuses = ['open', 'processing', 'shipped', 'delivered', 'canceled'];

/** From lowest to highest, like statuses. */
export const PAYMENT_STATUSES: readonly string[] = [
  'unpaid',
  'pending',
  'partially_paid',
  'paid',
  'partially_refunded',
  'refunded',
];

export const ATTENTION = [
  'overpaid',
  'underpaid',
  'currency_mismatch',
  'disputed',
  'reversed',
  'paid_but_canceled',
] as const;
export type Attention = (typeof ATTENTION)[number];

export const ORDER = {
  statuses,
  sharedBySources: true,
  fields: {
    status: { ...statusField(statuses), neverNull: true },
    ...BASE_FIELDS,
    payment_status: {
      type: 'word',
      values: PAYMENT_STATUSES,
      description: 'What its payments and invoices come to',
      neverNull: true,
    },
    amount_paid: { ...AMOUNT_PAID, neverNull: true },
    paid_at: PAID_AT,
    attention: {
      type: 'words',
      values: ATTENTION,
      description: 'What a person should look at',
      neverNull: true,
      computed: true,
    },
  },
  filters: {
    payment_status: { field: 'payment_status', test: '=', description: 'In this status' },
    attention: { field: 'attention', test: 'has', description: 'With this flag, or any' },
    ...PAID_FILTERS,
  },
} as const satisfies KindDescriptor;
