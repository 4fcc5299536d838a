import type { KindDescriptor } from './descriptor.js';
import {
  AMOUNT_PAID,
  AMOUNT_REFUNDED,
  BASE_FIELDS,
  CHECKOUT_FIELDS,
  MONEY_FIELDS,
  MONEY_HINTS,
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
    amount_refunded: AMOUNT_REFUNDED,
    paid_at: PAID_AT,
    subscription_id: { type: 'id', description: 'The subscription it bills' },
    order_id: ORDER_ID,
    shop_record: {
      type: 'flag',
      description: "It may be the shop's own record of money that a gateway also reports",
      notGeneric: true,
      hidden: true,
    },
    payment_id: {
      type: 'id',
      description: 'The payment that it names',
      alsoMetadata: true,
      hidden: true,
    },
    opened_at: {
      type: 'time',
      description: 'When it was opened, if its payment can come long before it is marked as paid',
      notGeneric: true,
      hidden: true,
    },
    ...MONEY_FIELDS,
    ...CHECKOUT_FIELDS,
  },
  hints: MONEY_HINTS,
  filters: { order_id: ORDER_FILTER, ...PAID_FILTERS },
} as const satisfies KindDescriptor;
