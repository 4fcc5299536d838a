import { randomUUID } from 'node:crypto';

/** An event `micros` microseconds into one and the same second. */
export const paddleEvent = (event_type: string, data: object, micros = 0) => ({
  event_id: `evt_${randomUUID()}`,
  event_type,
  occurred_at: `2026-03-01T00:00:00.${String(micros).padStart(6, '0')}Z`,
  notification_id: `ntf_${randomUUID()}`,
  data,
});

const common = { currency_code: 'EUR', customer_id: 'ctm_1', created_at: '2026-03-01T00:00:00Z' };

/** A transaction of 45.00 EUR for an order. */
export const paddleTransaction = (order: string, status: string, more: object = {}) => ({
  id: `txn_${order}`,
  status,
  custom_data: { order_id: order },
  details: { totals: { grand_total: '4500' } },
  payments: ['paid', 'completed'].includes(status)
    ? [{ amount: '4500', status: 'captured', captured_at: '2026-03-01T00:00:00.5Z' }]
    : [],
  ...common,
  ...more,
});

export const paddleSubscription = (key: string, status: string, more: object = {}) => ({
  id: `sub_${key}`,
  status,
  custom_data: null,
  items: [{ quantity: 3, price: { unit_price: { amount: '1500', currency_code: 'EUR' } } }],
  current_billing_period: status === 'canceled' ? null : { ends_at: '2026-04-01T00:00:00Z' },
  scheduled_change: null,
  ...common,
  ...more,
});

export const paddleAdjustment = (order: string, action: string, status: string, total: string) => ({
  id: `adj_${order}_${action}`,
  transaction_id: `txn_${order}`,
  action,
  status,
  totals: { total },
  ...common,
});
