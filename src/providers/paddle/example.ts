import { instantAt } from '../../platform/values/instant.js';
import type { Json, JsonObject } from '../../platform/values/json.js';
import { EXAMPLE_PERIOD_SECONDS, EXAMPLE_PRODUCT, exampleFor } from '../examples.js';
import { toMinorUnits } from '../minor-units.js';
import type { ExampleOptions } from '../provider.js';
import { paddleDigits } from './read.js';

export function paddleExample(type: string, options: ExampleOptions): Json {
  const { orderId, currency: currency_code = 'USD' } = options;
  const occurred_at = instantAt(options.now * 1000);
  const amount = String(toMinorUnits(options.amount, paddleDigits(currency_code)));
  const common = {
    currency_code,
    customer_id: 'ctm_example',
    custom_data: { order_id: orderId, ...options.metadata },
  };
  const captured = [{ amount, status: 'captured', captured_at: occurred_at }];

  const transaction = (status: string, payments: Json[] = []): JsonObject => ({
    id: `txn_${orderId}`,
    status: options.status ?? status,
    details: { totals: { grand_total: amount } },
    payments,
    ...common,
  });
  const price = {
    id: options.price,
    product_id: EXAMPLE_PRODUCT,
    unit_price: { amount, currency_code },
  };
  const subscription = (usual: string, status = options.status ?? usual): JsonObject => ({
    id: `sub_${orderId}`,
    status,
    items: [{ quantity: options.quantity, price }],
    current_billing_period: {
      starts_at: occurred_at,
      ends_at: instantAt((options.now + EXAMPLE_PERIOD_SECONDS) * 1000),
    },
    scheduled_change: null,
    canceled_at: status === 'canceled' ? occurred_at : null,
    ...common,
  });
  const data = exampleFor(type, {
    'transaction.billed': transaction('billed'),
    'transaction.past_due': transaction('past_due'),
    'transaction.paid': transaction('paid', captured),
    'transaction.completed': transaction('completed', captured),
    'transaction.canceled': transaction('canceled'),
    'adjustment.created': {
      id: `adj_${options.unique}`,
      transaction_id: `txn_${orderId}`,
      action: 'refund',
      status: options.status ?? 'approved',
      totals: { total: amount },
      currency_code,
    },
    'subscription.activated': subscription('active'),
    'subscription.updated': subscription('active'),
    'subscription.past_due': subscription('past_due'),
    'subscription.paused': subscription('paused'),
    'subscription.canceled': subscription('canceled'),
  });
  return { event_id: `evt_${options.unique}`, event_type: type, occurred_at, data };
}
