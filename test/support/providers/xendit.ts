const at = (second: number) => new Date(Date.UTC(2026, 2, 1, 0, 0, second)).toISOString();

/** An invoice of Rp89,000 for an order. */
export const xenditInvoice = (order: string, status: string, more: object = {}) => ({
  id: `inv-${order}`,
  external_id: order,
  status,
  amount: 89000,
  currency: 'IDR',
  created: at(0),
  updated: at(0),
  ...more,
});

/** A payment of the v3 API. */
export const xenditPayment = (order: string, status: string, second = 0, more: object = {}) => ({
  event: status === 'SUCCEEDED' ? 'payment.capture' : `payment.${status.toLowerCase()}`,
  data: {
    payment_id: `py-${order}`,
    payment_request_id: `pr-${order}`,
    reference_id: order,
    status,
    request_amount: 89000,
    currency: 'IDR',
    channel_code: 'QRIS',
    updated: at(second),
    ...more,
  },
});

export const xenditRefund = (
  order: string,
  name: string,
  amount: number,
  status = 'SUCCEEDED',
  more: object = {},
) => ({
  event: `refund.${status.toLowerCase()}`,
  data: {
    id: `rfd-${order}-${name}`,
    payment_id: `py-${order}`,
    payment_request_id: `pr-${order}`,
    reference_id: `refund-${name}`,
    status,
    amount,
    currency: 'IDR',
    updated: at(status === 'PENDING' ? 30 : 40),
    ...more,
  },
});

/** The session that made the payment of `xenditPayment`. */
export const xenditSession = (order: string, second = 0, more: object = {}) => ({
  event: 'payment_session.completed',
  data: {
    payment_session_id: `ps-${order}`,
    payment_id: `py-${order}`,
    reference_id: order,
    session_type: 'PAY',
    status: 'COMPLETED',
    amount: 89000,
    currency: 'IDR',
    updated: at(second),
    ...more,
  },
});
