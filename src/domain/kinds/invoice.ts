import type { KindDescriptor } from './descriptor.js';
import {
  AMOUNT_PAID,
  AMOUNT_REFUNDED,
  BASE_FIELDS,
  ORDER_FILTER,
  ORDER_ID,
  PAID_AT,
  PAID_FILTERS,
  statusField,
} from './shared-fields.js';

const statuses = [
  'draft',
  'open',
  'past_due',
  'uncollectible',
  'expired',
  'void',
  'paid',
  'deleted',
];

export const INVOICE = {
  statuses,
  fields: {
    status: statusField(statuses),
    ...BASE_FIELDS,
    amount_paid: AMOUNT_PAID,
    amount_refunded: { ...AMOUNT_REFUNDED, notGeneric: true },
    paid_at: PAID_AT,
    subscription_id: { type: 'id', description: 'The subscription it bills' },
    order_id: ORDER_ID,
    shop_record: {
      type: 'flag',
      description: "It may be the shop's own record of money that a gateway also reports",
      notGeneric: true,
      hidden: true,
    },
  },
  filters: { order_id: ORDER_FILTER, ...PAID_FILTERS },
} as const satisfies KindDescriptor;
