import { instantAt } from '../../platform/values/instant.js';
import { type Json, RawJson } from '../../platform/values/json.js';
import { exampleFor } from '../examples.js';
import type { ExampleOptions } from '../provider.js';

export function xenditExample(type: string, options: ExampleOptions): Json {
  const { orderId, metadata } = options;
  const updated = instantAt(options.now * 1000);
  const amount = new RawJson(options.amount);
  const common = { currency: options.currency ?? 'IDR', created: updated, updated };
  const payment_id = `py-${orderId}`;

  const invoice = { id: `inv-${orderId}`, external_id: orderId, amount, metadata, ...common };
  const paid = { paid_amount: amount, paid_at: updated, payment_method: 'BANK_TRANSFER' };
  const payment = (status: string): Json => ({
    event: type,
    data: {
      payment_id,
      reference_id: orderId,
      status: options.status ?? status,
      request_amount: amount,
      metadata,
      ...common,
    },
  });
  const session = {
    payment_session_id: `ps-${orderId}`,
    payment_id,
    reference_id: orderId,
    session_type: 'PAY',
    status: 'COMPLETED',
    amount,
    metadata,
  };
  const refund = (status: string): Json => ({
    event: type,
    data: {
      id: `rfd-${options.unique}`,
      payment_id,
      status: options.status ?? status,
      amount,
      ...common,
    },
  });
  return exampleFor<Json>(type, {
    'invoice.paid': { ...invoice, ...paid, status: options.status ?? 'PAID' },
    'invoice.expired': { ...invoice, status: options.status ?? 'EXPIRED' },
    'payment.capture': payment('SUCCEEDED'),
    'payment.authorization': payment('AUTHORIZED'),
    'payment.failure': payment('FAILED'),
    'payment_session.completed': { event: type, data: { ...session, ...common } },
    'refund.succeeded': refund('SUCCEEDED'),
    'refund.failed': refund('FAILED'),
  });
}
